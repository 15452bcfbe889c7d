package generator

import (
	"fmt"
	"strings"
)

// A Note is something that did not carry over, and the agents that it is about.
type Note struct {
	Message string
	Agents  []string
}

// String gives the message, and the agents or the first of many.
func (n Note) String() string {
	const named = 3
	if len(n.Agents) == 0 {
		return n.Message
	}
	if len(n.Agents) > named {
		return fmt.Sprintf("%s (%d agents: %s, ...)", n.Message, len(n.Agents), strings.Join(n.Agents[:named-1], ", "))
	}
	return fmt.Sprintf("%s (%s)", n.Message, strings.Join(n.Agents, ", "))
}

// Notes keep equal messages together, in the order that they first came.
type Notes struct {
	List  []Note
	index map[string]int
}

// Add notes each message for the agent.
func (n *Notes) Add(agent string, messages ...string) {
	if n.index == nil {
		n.index = map[string]int{}
	}
	for _, message := range messages {
		i, seen := n.index[message]
		if !seen {
			i = len(n.List)
			n.index[message] = i
			n.List = append(n.List, Note{Message: message})
		}
		n.List[i].Agents = append(n.List[i].Agents, agent)
	}
}
