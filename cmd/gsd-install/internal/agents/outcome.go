package agents

import (
	"cmp"

	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
)

// An Outcome is an agent or a skill, together with the Decision about the next time that the host runs it.
type Outcome struct {
	inventory.HostAgent
	decide.Decision

	// live is the state of the host's extension, which Reason needs for one of the causes.
	live *inventory.Live
}

// IsRedundantCopy reports whether the agent is another host's file, which this host ignores because it has its own
// agent of that name. That is normal after an install for both hosts, so it is not a problem.
func (o Outcome) IsRedundantCopy() bool { return o.State == decide.Hidden && o.Target.Borrowed }

// Reason describes the cause of the agent's state. Every command calls it, so that a cause reads the same everywhere.
func (o Outcome) Reason() string {
	cause := o.Cause
	title := o.Target.Host.Title
	switch cause.Kind {
	case decide.FileMissing, decide.FileBroken:
		return "the file " + cause.Detail
	case decide.FileRejected:
		return title + " does not load the file, because " + cause.Detail
	case decide.Untrusted, decide.Unsupported, decide.Unpredictable:
		return cause.Detail
	case decide.Shadowed:
		return inFile("the "+cause.Detail+" agent of its name", cause.Source.File)
	case decide.ModelFromDefinition:
		return "a definition of its name"
	case decide.OwnEffort:
		return inFile("its own effort", cause.Source.File)
	case decide.HostDefault:
		return cmp.Or(cause.Source.String(), "the host's own choice")
	case decide.FollowsAgent:
		return "the agent " + cause.Detail
	case decide.OriginalModel:
		return "its author's model"
	case decide.CannotRemove:
		return "its own effort cannot be taken away, because its file is not ours to edit"
	case decide.Unreachable:
		return "it has no file of ours to edit, and live cannot reach it on " + title
	case decide.NeedsInstall:
		return "its file does not have your config's model " + cause.Detail + " yet, which the level needs beside it"
	case decide.OutOfScope:
		return cause.Source.String() + " does not shape its file, and " + o.whyLiveCannotCarry()
	case decide.LiveWillNotLoad:
		return WhyLiveIsBlocked(*o.live)
	default:
		return cause.Source.String()
	}
}

// whyLiveCannotCarry returns a clause that says why live is no way around the agent's file.
func (o Outcome) whyLiveCannotCarry() string {
	h := o.Target.Host
	switch {
	case h.Live == nil:
		return "there is no live for " + h.Title
	case !h.Live.BeatsFiles && (o.File.HasEffort || o.Cause.IsAboutModel):
		return "on " + h.Title + " the file beats live"
	}
	return "live cannot carry it"
}

func inFile(what, file string) string {
	if file == "" {
		return what
	}
	return what + " in " + file
}

// Summary returns a clause that says which level or model the agent runs with, followed by the Reason. For a file that
// the host does not load, it returns the Reason alone.
func (o Outcome) Summary() string {
	runs := "it runs at " + string(o.Effort.Sent)
	switch {
	case o.Cause.IsAboutModel:
		runs = "it runs on " + cmp.Or(string(o.Model.Sent), "the session's model")
	case o.Effort.Follows == host.Unknown:
		runs = "its level is unknown"
	case o.Effort.Follows == host.Nothing && o.Cause.Kind == decide.HostSetting && o.Model.Sent != "":
		runs = "it runs on " + string(o.Model.Sent) + ", which is sent no effort"
	case o.Cause.Kind == decide.Unsupported && o.Effort.Sent == "" && o.Effort.Follows == "":
		return o.Reason() // it does not run at all
	case o.Effort.Sent == "":
		runs = "it has no level of its own"
	}
	switch o.Cause.Kind {
	case decide.FileMissing, decide.FileBroken, decide.FileRejected, decide.Untrusted:
		return o.Reason()
	case decide.Unsupported, decide.CannotRemove, decide.Unreachable, decide.NeedsInstall, decide.OutOfScope,
		decide.LiveWillNotLoad, decide.Unpredictable:
		return runs + ": " + o.Reason()
	default:
		return runs + ", because of " + o.Reason()
	}
}

// WhyLiveIsBlocked returns why the host will not run an extension that is installed, and what the user can do about it.
// It returns "" if nothing blocks the extension.
func WhyLiveIsBlocked(live inventory.Live) string {
	switch live.BlockedBy {
	case inventory.ProgramGone:
		return "live asks " + live.Program + ", which is gone; run live on again"
	case inventory.NotIntact:
		return "the extension is missing, changed or outdated; run live on again"
	case inventory.SwitchedOff:
		return "the host loads no extension, because " + live.Detail
	default:
		return live.Detail
	}
}
