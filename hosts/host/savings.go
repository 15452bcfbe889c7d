package host

import "gsd-install/resolver"

// Savings are the facts about a host that advice on spending less needs.
type Savings struct {
	// Models lists the models to suggest in place of a more expensive one, the most expensive first.
	Models []resolver.Model
	// Searcher is the built-in agent that only searches, for which even the cheapest model is worth a try.
	Searcher string
	// Session tells the user how to lower the session itself, which we never do. It completes "To lower it, ".
	Session string
}

// Cheapest returns the last of the Models, or "" if there are none.
func (s Savings) Cheapest() resolver.Model {
	if len(s.Models) == 0 {
		return ""
	}
	return s.Models[len(s.Models)-1]
}
