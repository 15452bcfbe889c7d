package generator

import (
	"fmt"
	"strings"
)

// A Note is a message about a setting that could not be carried over to a host, or a similar problem, and the agents
// that it applies to.
type Note struct {
	Message string
	Agents  []string
}

// String returns the message followed by the names of the agents. A long list of names is cut short.
func (n Note) String() string {
	const maxNamed = 3
	if len(n.Agents) == 0 {
		return n.Message
	}
	if len(n.Agents) > maxNamed {
		return fmt.Sprintf("%s (%d agents: %s, ...)", n.Message, len(n.Agents), strings.Join(n.Agents[:maxNamed-1], ", "))
	}
	return fmt.Sprintf("%s (%s)", n.Message, strings.Join(n.Agents, ", "))
}

// Notes groups agents by message, and keeps the messages in the order in which they were first added. The zero value is
// ready to use.
type Notes struct {
	List  []Note
	index map[string]int
}

// Add records that each message applies to the agent.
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
