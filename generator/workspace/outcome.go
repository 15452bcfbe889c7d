package workspace

import (
	"cmp"

	"gsd-install/hosts"
	"gsd-install/internal/decide"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// A State is how an agent stands to the policy.
type State = decide.State

// The states.
const (
	InStep             = decide.InStep
	Stale              = decide.Stale
	NotApplied         = decide.NotApplied
	Unreadable         = decide.Unreadable
	LeftAlone          = decide.LeftAlone
	NeedsLive          = decide.NeedsLive
	Hidden             = decide.Hidden
	Overridden         = decide.Overridden
	NotInstalled State = "not_installed" // only explain gives it
)

// States gives those that list can show.
func States() []State {
	return []State{InStep, Stale, NotApplied, Unreadable, LeftAlone, NeedsLive, Hidden, Overridden}
}

// An Outcome is what an agent will really run at, and why.
type Outcome struct {
	Agent
	// Effort is empty where it cannot be foretold. Follows is then session, model_default or nothing, for an agent that
	// runs.
	Effort  resolver.Effort
	Follows hostdef.Follows
	// Wanted has an empty Level for an agent that is left alone.
	Wanted hosts.Fit
	Model  resolver.Model
	Source resolver.Source
	State  State
	// ByLive says that the extension gives the effort.
	ByLive bool
	// AtMost is the ceiling, where live holds a level that cannot be foretold below it.
	AtMost resolver.Effort
	// WantedModel is the one of effort.agent_models, and ModelByLive says that the extension gives it.
	WantedModel resolver.Model
	ModelByLive bool

	cause decide.Cause
}

// outcome is the decision on the agent's next spawn, as explain, list and verify report it.
func (j judge) outcome(agent Agent) Outcome {
	return j.outcomeOf(agent, j.decide(agent, decide.Spawn{}))
}

// IsWanted says that the policy asks something of the agent.
func (o Outcome) IsWanted() bool {
	return o.Wanted.Level != "" || o.WantedModel != "" || o.State == Stale
}

// isSpareCopy says that the agent is another host's file, which this host passes over for one of its own.
func (o Outcome) isSpareCopy() bool { return o.State == Hidden && o.Target.Borrowed }

// IsAboutModel says that the model, and not the effort, has decided the State.
func (o Outcome) IsAboutModel() bool { return o.cause.IsOfModel }

func (j judge) outcomeOf(agent Agent, d decide.Decision) Outcome {
	return Outcome{
		Agent:       agent,
		Effort:      d.Effort.Sent,
		Follows:     d.Effort.Follows,
		Wanted:      d.Effort.Wanted,
		Model:       d.Model.Sent,
		Source:      j.inWords(d.Cause),
		State:       d.State,
		ByLive:      d.Effort.ByLive,
		AtMost:      d.Effort.AtMost,
		WantedModel: d.Model.Wanted,
		ModelByLive: d.Model.ByLive,
		cause:       d.Cause,
	}
}

// inWords gives a cause as Outcome.Source has it. The words lie here because library users are given them too.
func (j judge) inWords(cause decide.Cause) resolver.Source {
	words := cause.Source
	switch cause.Kind {
	case decide.ThePolicy, decide.HostSetting:
	case decide.FileMissing, decide.FileBroken:
		words.Key = "the file " + cause.Detail
	case decide.FileDropped:
		words.Key = j.Host.Title + " does not load the file, because " + cause.Detail
	case decide.Distrusted, decide.CannotTake:
		words.Key = cause.Detail
	case decide.Namesake:
		words.Key = "the " + cause.Detail + " agent of its name"
	case decide.ItsOwnEffort:
		words.Key = "its own effort"
	case decide.HostsChoice:
		words.Key = cmp.Or(words.Key, "the host's own choice")
	case decide.CannotRemove:
		words.Key = "its own effort cannot be taken away, because its file is not ours to edit"
	case decide.Unreachable:
		words.Key = "it has no file of ours to edit, and live cannot reach it on " + j.Host.Title
	case decide.LiveWillNotLoad:
		words.Key = obstacleOf(j.Live)
	}
	return words
}

// Cause says, in a sentence's worth of words, why the agent does not run at what is wanted.
func (o Outcome) Cause() string {
	runs := "it runs at " + string(o.Effort)
	if o.IsAboutModel() {
		runs = "it runs on " + cmp.Or(string(o.Model), "the session's model")
	} else if o.Effort == "" {
		runs = "it has no level of its own"
	}
	switch o.cause.Kind {
	case decide.FileMissing, decide.FileBroken, decide.FileDropped, decide.Distrusted:
		return o.Source.String()
	case decide.CannotTake, decide.CannotRemove, decide.Unreachable, decide.LiveWillNotLoad:
		return runs + ": " + o.Source.String()
	default:
		return runs + ", because of " + o.Source.String()
	}
}

// isAbove never holds at low, which is the least that most models take.
func (o Outcome) isAbove(ceiling resolver.Effort) bool {
	return o.Effort.Rank() > max(ceiling.Rank(), resolver.Low.Rank())
}
