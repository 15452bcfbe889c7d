package agents

import (
	"testing"

	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts"
	"gsd-install/resolver"
)

func outcomeFor(cause decide.Cause) Outcome {
	o := Outcome{live: &inventory.Live{BlockedBy: inventory.AwaitsTrust, Detail: "trust the hook"}}
	o.Target.Host = hosts.ForRuntime("codex")
	o.Cause = cause
	return o
}

func TestEveryCauseHasAReasonAndASummary(t *testing.T) {
	const alone, colon, because = "", "it runs at low: ", "it runs at low, because of "
	cases := map[decide.CauseKind]struct{ summaryStart, reason string }{
		decide.Policy:              {because, "KEY in FILE"},
		decide.FileMissing:         {alone, "the file DETAIL"},
		decide.FileBroken:          {alone, "the file DETAIL"},
		decide.FileRejected:        {alone, "Codex does not load the file, because DETAIL"},
		decide.Untrusted:           {alone, "DETAIL"},
		decide.Shadowed:            {because, "the DETAIL agent of its name in FILE"},
		decide.HostSetting:         {because, "KEY in FILE"},
		decide.Inherited:           {because, "KEY in FILE"},
		decide.ModelFromDefinition: {because, "a definition of its name"},
		decide.Unsupported:         {colon, "DETAIL"},
		decide.Unpredictable:       {colon, "DETAIL"},
		decide.OwnEffort:           {because, "its own effort in FILE"},
		decide.HostDefault:         {because, "KEY in FILE"},
		decide.FollowsAgent:        {because, "the agent DETAIL"},
		decide.OriginalModel:       {because, "its author's model"},
		decide.CannotRemove:        {colon, "its own effort cannot be taken away, because its file is not ours to edit"},
		decide.Unreachable:         {colon, "it has no file of ours to edit, and live cannot reach it on Codex"},
		decide.NeedsInstall: {
			colon,
			"its file does not have your config's model DETAIL yet, which the level needs beside it",
		},
		decide.OutOfScope:      {colon, "KEY in FILE does not shape its file, and live cannot carry it"},
		decide.LiveWillNotLoad: {colon, "trust the hook"},
	}
	for kind := decide.Policy; kind <= decide.LiveWillNotLoad; kind++ {
		want := cases[kind]
		o := outcomeFor(decide.Cause{Kind: kind, Source: resolver.Source{Key: "KEY", File: "FILE"}, Detail: "DETAIL"})
		o.Effort.Sent = resolver.Low
		if o.Reason() != want.reason || o.Summary() != want.summaryStart+want.reason {
			t.Errorf("cause %d has the reason %q and the summary %q, want %q", kind, o.Reason(), o.Summary(), want)
		}
	}
}

func TestASummaryOfWhatIsNotKnown(t *testing.T) {
	ofModel := decide.Cause{Kind: decide.OriginalModel, IsAboutModel: true}
	for name, c := range map[string]struct {
		cause decide.Cause
		model resolver.Model
		want  string
	}{
		"no level": {
			decide.Cause{Kind: decide.HostDefault}, "", "it has no level of its own, because of the host's own choice",
		},
		"no file":  {decide.Cause{Kind: decide.OwnEffort}, "", "it has no level of its own, because of its own effort"},
		"a model":  {ofModel, "haiku", "it runs on haiku, because of its author's model"},
		"no model": {ofModel, "", "it runs on the session's model, because of its author's model"},
	} {
		o := outcomeFor(c.cause)
		o.Model.Sent = c.model
		if got := o.Summary(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestEachReasonThatLiveIsBlockedHasItsAdvice(t *testing.T) {
	for blocker, want := range map[inventory.LiveBlocker]string{
		inventory.ProgramGone: "live asks PROGRAM, which is gone; run live on again",
		inventory.NotIntact:   "the extension is missing, changed or outdated; run live on again",
		inventory.SwitchedOff: "the host loads no extension, because DETAIL",
		inventory.AwaitsTrust: "DETAIL",
	} {
		if got := WhyLiveIsBlocked(inventory.Live{BlockedBy: blocker, Program: "PROGRAM", Detail: "DETAIL"}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := WhyLiveIsBlocked(inventory.Live{Program: "PROGRAM"}); got != "" {
		t.Errorf("an extension that loads is blocked by %q", got)
	}
}
