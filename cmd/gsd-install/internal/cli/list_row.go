package cli

import (
	"cmp"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/generator/decide"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// The indexes of the cells in a row that listRow returns.
const (
	nameColumn   = 0
	modelColumn  = 2
	effortColumn = 3
	whyColumn    = 4
)

// listRow returns an agent's row in the list: its name, its origin, its model, its effort, and the reason for that.
func listRow(o *agents.Outcome) row {
	effort := cmp.Or(string(o.Effort.Sent), describeFollows(o.Effort.Follows))
	if o.Effort.AtMost != "" {
		effort += ", at most " + string(o.Effort.AtMost)
	}
	var lineStyle style
	switch o.State {
	case decide.InStep, decide.LeftAlone:
		lineStyle = plain
	case decide.Unreadable:
		effort = "-"
		lineStyle = red
	default:
		lineStyle = yellow
	}
	return row{lineStyle, []string{o.Name, string(o.Origin), cmp.Or(string(o.Model.Sent), "-"), effort, describeWhy(o)}}
}

// describeWhy returns the text of the WHY column.
func describeWhy(o *agents.Outcome) string {
	switch o.State {
	case decide.InStep:
		if o.Effort.ByLive || (o.Cause.IsAboutModel && o.Model.ByLive) {
			return briefReason(o) + ", through live"
		}
		return briefReason(o)
	case decide.LeftAlone:
		if o.File.HasEffort && o.Path != "" {
			return "its author's choice"
		}
		if o.Cause.Kind == decide.HostDefault && o.Cause.Source.Key != "" {
			return "the host's " + o.Cause.Source.Key
		}
	case decide.Stale, decide.NeedsLive:
		return describeState(o.State) + "; should be " + describeWanted(o)
	case decide.NotApplied:
		if o.Effort.Sent == "" && o.Effort.Follows == "" {
			return "the host will not start it"
		}
	case decide.Unknown:
		return "should be " + cmp.Or(string(o.Effort.Wanted.Level), "on this model") + "; try `verify`"
	case decide.Overridden:
		return "overridden by " + briefReason(o)
	default:
	}
	return describeState(o.State)
}

// describeState returns a state in plain words. JSON output and --state use the state's own name instead.
func describeState(state decide.State) string {
	return cmp.Or(map[decide.State]string{
		decide.LeftAlone:  "not set by you",
		decide.Stale:      "file out of date",
		decide.NeedsLive:  "needs `live on`",
		decide.NotApplied: "the host cannot apply it",
		decide.Hidden:     "hidden by another of its name",
		decide.Unreadable: "the host cannot load it",
	}[state], underscoresToSpaces(state))
}

// describeWanted returns the model or the level that the agent should have, whichever of the two its state is about.
func describeWanted(o *agents.Outcome) string {
	if o.Cause.IsAboutModel {
		return cmp.Or(string(o.Model.Wanted), "its author's model")
	}
	return string(o.Effort.Wanted.Level)
}

// briefReason returns a form of the outcome's reason that is short enough for a table.
func briefReason(o *agents.Outcome) string {
	if o.Cause.Source.IsSet() && o.Cause.Kind != decide.Inherited {
		return briefSource(o.Cause.Source)
	}
	return o.Reason()
}

// briefSource describes where a value comes from, without naming the config file or the agent.
func briefSource(source resolver.Source) string {
	switch source.Kind {
	case resolver.AgentOverride:
		return "you set it"
	case resolver.AgentModel:
		return "you set its model"
	case resolver.TierDefault:
		return "your level for " + string(source.Tier) + " agents"
	case resolver.ConfigDefault:
		return "your default"
	case resolver.ConfigCeiling:
		return "your ceiling"
	case resolver.OwnEffort:
		return "its author's choice"
	case resolver.BuiltInRule:
		if source.Tier != "" {
			return "the default for " + string(source.Tier) + " agents"
		}
		return "the default"
	default:
		return source.Name()
	}
}

// describeFollows returns the text of the EFFORT column for an agent that has no level of its own.
func describeFollows(follows host.Follows) string {
	return map[host.Follows]string{
		host.TheSession: "session", host.ModelsDefault: "the model's default", host.Nothing: "none",
		host.Unknown: "unknown", "": "-",
	}[follows]
}
