package cli

import (
	"cmp"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/generator/decide"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// listRow gives the name, the origin, the model, the effort and why.
func listRow(o *agents.Outcome) row {
	effort, colour := cmp.Or(string(o.Effort.Sent), followed(o.Effort.Follows)), yellow
	if o.Effort.AtMost != "" {
		effort += ", at most " + string(o.Effort.AtMost)
	}
	switch o.State {
	case decide.InStep, decide.LeftAlone:
		colour = plain
	case decide.Unreadable:
		effort = "-"
		colour = red
	default:
	}
	return row{colour, []string{o.Name, string(o.Origin), cmp.Or(string(o.Model.Sent), "-"), effort, whyOf(o)}}
}

func whyOf(o *agents.Outcome) string {
	switch o.State {
	case decide.InStep:
		if o.Effort.ByLive || o.Cause.IsAboutModel && o.Model.ByLive {
			return briefReason(o) + ", through live"
		}
		return briefReason(o)
	case decide.LeftAlone:
		if o.File.HasEffort && o.Path != "" {
			return "its author's choice"
		}
	case decide.Stale, decide.NeedsLive:
		return stateInWords(o.State) + "; should be " + wantedOf(o)
	case decide.NotApplied:
		if o.Effort.Sent == "" && o.Effort.Follows == "" {
			return "the host will not start it"
		}
	case decide.Overridden:
		return "overridden by " + briefReason(o)
	default:
	}
	return stateInWords(o.State)
}

// stateInWords gives a state for people. JSON and --state keep the state's own name.
func stateInWords(state decide.State) string {
	return cmp.Or(map[decide.State]string{
		decide.LeftAlone:  "not set by you",
		decide.Stale:      "file out of date",
		decide.NeedsLive:  "needs `live on`",
		decide.NotApplied: "the host cannot apply it",
		decide.Hidden:     "hidden by another of its name",
		decide.Unreadable: "the host cannot load it",
	}[state], spaced(state))
}

func wantedOf(o *agents.Outcome) string {
	if o.Cause.IsAboutModel {
		return cmp.Or(string(o.Model.Wanted), "its author's model")
	}
	return string(o.Effort.Wanted.Level)
}

// briefReason is a short form of the outcome's reason, for a table.
func briefReason(o *agents.Outcome) string {
	if o.Cause.Source.IsSet() {
		return briefSource(o.Cause.Source)
	}
	return o.Reason()
}

// briefSource leaves out the file, and the agent's own name.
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

// followed words what stands in for a level.
func followed(follows host.Follows) string {
	return map[host.Follows]string{
		host.TheSession: "session", host.ModelsDefault: "the model's default", host.Nothing: "none", "": "-",
	}[follows]
}
