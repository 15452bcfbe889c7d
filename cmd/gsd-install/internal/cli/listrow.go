package cli

import (
	"cmp"
	"slices"
	"strings"

	"gsd-install/generator/workspace"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// listRow gives the name, the origin, the model, the effort and why.
func listRow(o *workspace.Outcome) row {
	effort, colour := cmp.Or(string(o.Effort), followed(o.Follows)), yellow
	if o.AtMost != "" {
		effort += ", at most " + string(o.AtMost)
	}
	switch o.State {
	case workspace.InStep, workspace.LeftAlone:
		colour = plain
	case workspace.Unreadable:
		effort = "-"
		colour = red
	default:
	}
	return row{colour, []string{o.Name, string(o.Origin), cmp.Or(string(o.Model), "-"), effort, whyOf(o)}}
}

func whyOf(o *workspace.Outcome) string {
	switch o.State {
	case workspace.InStep:
		if o.ByLive || o.IsAboutModel() && o.ModelByLive {
			return briefSource(o.Source) + ", through live"
		}
		return briefSource(o.Source)
	case workspace.LeftAlone:
		if o.File.HasEffort && o.Path != "" {
			return "its author's choice"
		}
	case workspace.Stale, workspace.NeedsLive:
		return stateInWords(o.State) + "; should be " + wantedOf(o)
	case workspace.NotApplied:
		if o.Effort == "" && o.Follows == "" {
			return "the host will not start it"
		}
	case workspace.Overridden:
		return "overridden by " + briefSource(o.Source)
	default:
	}
	return stateInWords(o.State)
}

// stateInWords gives a state for people. JSON and --state keep the state's own name.
func stateInWords(state workspace.State) string {
	return cmp.Or(map[workspace.State]string{
		workspace.LeftAlone:  "not set by you",
		workspace.Stale:      "file out of date",
		workspace.NeedsLive:  "needs `live on`",
		workspace.NotApplied: "the host cannot apply it",
		workspace.Hidden:     "hidden by another of its name",
		workspace.Unreadable: "the host cannot load it",
	}[state], spaced(state))
}

func wantedOf(o *workspace.Outcome) string {
	if o.IsAboutModel() {
		return cmp.Or(string(o.WantedModel), "its author's model")
	}
	return string(o.Wanted.Level)
}

// briefSource leaves out the file, and the agent's own name.
func briefSource(source resolver.Source) string {
	lastWord := source.Key[strings.LastIndexAny(source.Key, ". ")+1:]
	switch source.Kind {
	case resolver.AgentOverride:
		return "you set it"
	case resolver.AgentModel:
		return "you set its model"
	case resolver.TierDefault:
		return "your level for " + lastWord + " agents"
	case resolver.ConfigDefault:
		return "your default"
	case resolver.ConfigCeiling:
		return "your ceiling"
	case resolver.OwnEffort:
		return "its author's choice"
	case resolver.BuiltInRule:
		if slices.Contains(resolver.Tiers(), resolver.Tier(lastWord)) {
			return "the default for " + lastWord + " agents"
		}
		return "the default"
	default:
		return source.Key
	}
}

// followed words what stands in for a level.
func followed(follows hostdef.Follows) string {
	return map[hostdef.Follows]string{
		hostdef.TheSession: "session", hostdef.ModelsDefault: "the model's default", hostdef.Nothing: "none", "": "-",
	}[follows]
}
