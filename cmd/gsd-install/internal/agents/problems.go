package agents

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A Problem is a difference between what the config or an install asks for and what a host will do, or a mistake in the
// config itself.
type Problem struct {
	// Host is nil for a problem in the config.
	Host *host.Host
	// Agents names the affected agents. It is empty for a problem with the whole host or with the config.
	Agents []string
	Kind   ProblemKind
	// Message names no agent, so that equal messages can be grouped.
	Message string
	// Fix is the arguments of one command that solves the problem. It is nil if only a person can act.
	Fix []string
}

// A ProblemKind classifies a Problem. It is either the agent's decide.State or one of the constants below, and it
// appears in JSON.
type ProblemKind string

const (
	driftProblem     ProblemKind = "drift"
	ceilingProblem   ProblemKind = "above_ceiling"
	liveProblem      ProblemKind = "live_not_loading"
	oldLiveProblem   ProblemKind = "live_outdated"
	untrustedProblem ProblemKind = "untrusted"
	configProblem    ProblemKind = "config"
)

// Advice returns the command to run, or else the message.
func (p Problem) Advice() string {
	if p.Fix == nil {
		return p.Message
	}
	return "run " + workspace.CommandLine(p.Fix)
}

// String returns the message, followed by the command to run if there is one.
func (p Problem) String() string {
	if p.Fix == nil {
		return p.Message
	}
	return p.Message + "; " + p.Advice()
}

// Problems returns what is wrong with these agents. Agents that have the same problem share one Problem.
func Problems(ws *workspace.Workspace, outcomes []*Outcome) []Problem {
	var problems []Problem
	for _, o := range outcomes {
		if problem := ProblemOf(ws, ViewOf(ws, o.Target.Host), *o); problem.Kind != "" {
			problems = append(problems, problem)
		}
	}
	return mergeProblems(problems)
}

// mergeProblems merges the problems that differ only in their agents, and in the files that their fixes --include.
func mergeProblems(problems []Problem) []Problem {
	var merged []Problem
	indexes := map[string]int{}
	for _, problem := range problems {
		command := problem.Fix
		var includes []string
		if at := slices.Index(command, "--include"); at >= 0 {
			includes = command[at:]
			command = command[:at]
		}
		key := fmt.Sprint(problem.Host.ID, problem.Kind, problem.Message, command)
		if at, ok := indexes[key]; ok {
			merged[at].Agents = append(merged[at].Agents, problem.Agents...)
			merged[at].Fix = append(merged[at].Fix, includes...)
			continue
		}
		indexes[key] = len(merged)
		merged = append(merged, problem)
	}
	return merged
}

// ProblemOf returns what is wrong with one agent. It returns the zero value for an agent that is as it should be, or
// that nobody has asked anything of.
func ProblemOf(ws *workspace.Workspace, view View, o Outcome) Problem {
	isAboveCeiling := o.Effort.IsAboveCeiling && o.State != decide.Hidden
	needsNothing := o.State == decide.InStep || o.State == decide.LeftAlone || o.State == decide.Unknown
	missesPolicy := o.IsWanted() && !needsNothing && !isForkUnderGlob(o) && !hasChosenModelWithoutEffort(view, o)
	cannotStart := o.Cause.Kind == decide.Unsupported && o.Effort.Sent == "" && o.Effort.Follows == ""
	if cannotStart && o.State == decide.LeftAlone {
		return Problem{Host: view.Host, Agents: []string{o.Name}, Kind: ProblemKind(decide.NotApplied), Message: o.Summary()}
	}
	if o.IsRedundantCopy() || !missesPolicy && !isAboveCeiling {
		return problemOfSession(ws, view, o)
	}
	willRun := o.Effort.Sent != "" || o.Effort.Follows != ""
	problem := Problem{Host: view.Host, Agents: []string{o.Name}, Kind: ProblemKind(o.State), Message: o.Summary()}
	switch {
	case o.Cause.Kind == decide.FileMissing:
		problem.Kind = driftProblem
		problem.Fix = ws.CommandFor(o.Target, "install")
	case o.Cause.Kind == decide.Untrusted:
		problem.Kind = untrustedProblem
	case o.State == decide.Stale && isBetterLeftToLive(view, o):
		_, problem.Fix = adviseLive(ws, view)
		problem.Message = "your home config wants another level than the project's file has"
	case o.State == decide.Stale:
		problem.Message, problem.Fix = adviseSync(ws, view, o)
	case o.State == decide.NeedsLive:
		problem.Message, problem.Fix = adviseLive(ws, view)
	case o.State == decide.Hidden:
		problem.Message = adviseRename(o)
	case o.Cause.Kind == decide.Unsupported && willRun && !isAboveCeiling:
		return Problem{} // nothing that a user could do would make the host take the level
	}
	isOutOfScope := o.State == decide.NeedsLive || o.Cause.Kind == decide.OutOfScope
	if isAboveCeiling && (!o.IsManaged() || isOutOfScope) {
		advice := problem.Message
		problem.Kind = ceilingProblem
		problem.Message = fmt.Sprintf("it runs at %s, above your ceiling of %s", o.Effort.Sent, ws.Config.Ceiling().Value)
		if o.Cause.Kind == decide.OutOfScope {
			problem.Message += ": " + o.Reason()
		} else if o.State == decide.NeedsLive && problem.Fix == nil {
			problem.Message += "; " + advice
		}
		couldTryLive := problem.Fix == nil && view.Decider.Live != decide.LiveLoads
		if couldTryLive && view.WithLive().Outcome(o.HostAgent).Effort.ByLive {
			_, problem.Fix = adviseLive(ws, view)
		}
	}
	return problem
}

// hasChosenModelWithoutEffort reports whether the agent runs on the model that the user chose, which takes no effort,
// and the user has asked for none.
func hasChosenModelWithoutEffort(view View, o Outcome) bool {
	asksForLevel := o.Effort.Wanted.Level.Rank() >= 0 && o.Effort.Source.Kind != resolver.OwnEffort
	spawn := host.Spawn{Name: o.Name, Model: o.Model.Wanted}
	return o.State == decide.Overridden && o.Effort.Follows == host.Nothing && !asksForLevel && o.Model.Wanted != "" &&
		!view.Settings.ModelBlockedBy(spawn).IsSet() && view.Settings.Model(spawn) == o.Model.Sent
}

// isForkUnderGlob reports whether only a glob gives a model to a fork, which can never take one.
func isForkUnderGlob(o Outcome) bool {
	return o.Cause.Source.Kind == resolver.ForkParent && !strings.HasSuffix(o.Model.Source.Key, "."+o.Name)
}

// isBetterLeftToLive reports whether live could give a project's hand-written agent the user's own default or ceiling.
// Writing that into the file would change it for the whole team.
func isBetterLeftToLive(view View, o Outcome) bool {
	isUsersOwn := view.Decider.Config.IsFromHome(o.Effort.Source) && o.Effort.Source.Kind != resolver.AgentOverride
	return isUsersOwn && o.Target.IsLocal() && view.Settings.ExtensionsOff == "" &&
		view.Decider.LiveReaches(o.Facts()) && view.Host.Live.AwaitedTrust == nil
}

// problemOfSession returns a problem if the agent follows a session that the host's settings start above the ceiling.
func problemOfSession(ws *workspace.Workspace, view View, o Outcome) Problem {
	ceiling := ws.Config.Ceiling()
	if !ceiling.IsSet() || !o.Runs() || o.Effort.Follows != host.TheSession || o.Effort.AtMost != "" {
		return Problem{}
	}
	session := view.Settings.SessionLevel("")
	if session.Source.File == "" || !ceiling.IsExceededBy(session.Value) {
		return Problem{}
	}
	problem := Problem{Host: view.Host, Agents: []string{o.Name}, Kind: ceilingProblem}
	problem.Message = fmt.Sprintf("it follows your session, which %s starts at %s, above your ceiling of %s",
		session.Source, session.Value, ceiling.Value)
	if view.WithLive().Outcome(o.HostAgent).Effort.AtMost != "" {
		var advice string
		if advice, problem.Fix = adviseLive(ws, view); problem.Fix == nil {
			problem.Message += "; " + advice
		}
	}
	return problem
}

// adviseRename returns the message for an agent that another of the same name hides.
func adviseRename(o Outcome) string {
	const advice = "; remove or rename one of the two"
	winner := o.Cause.Source.File
	if o.Target.Host.HasUnorderedClashes && store.IsInside(winner, o.Target.Dir) {
		return "whether the host takes it or " + winner + " cannot be predicted" + advice
	}
	return "it is hidden by " + o.Reason() + advice
}

// adviseSync returns the message and the command for an agent whose file is out of date. The command gives no agent a
// level that nobody chose, unless that agent already takes the built-in rules.
func adviseSync(ws *workspace.Workspace, view View, o Outcome) (message string, fix []string) {
	if o.FileState.BlockedBy != "" {
		const advice = ", which is never replaced; set the effort in the file that it points to"
		return "its file " + string(o.FileState.BlockedBy) + advice, nil
	}
	if o.Cause.Kind == decide.NeedsInstall {
		return o.Reason(), ws.CommandFor(o.Target, "install")
	}
	fix = ws.CommandFor(o.Target, "effort-sync")
	needsInclude := !o.IsManaged() && !view.Decider.IsNamed(o.Facts())
	if needsInclude && o.Spec.Effort == "" || view.HasUnsyncedGSDCore(o.Target) {
		fix = append(fix, "--no-defaults")
	}
	if o.Origin == inventory.GSDCore && !o.File.HasEffort && !o.Cause.IsAboutModel {
		return "gsd-core wrote its file without an effort", fix
	}
	if needsInclude {
		// --include takes a glob, so each special character in the path is put in brackets.
		literal := regexp.MustCompile(`[*?\[\\]`).ReplaceAllString(o.Relative, `[$0]`)
		fix = append(fix, "--include", literal)
	}
	return "its file does not have what your policy gives", fix
}

// adviseLive returns what the user must do for live to work on the host. fix is nil if `live on` is not enough.
func adviseLive(ws *workspace.Workspace, view View) (message string, fix []string) {
	const onlyLive = "only live can reach it"
	fix = ws.Command("live", "on", "--host", string(view.Host.ID))
	switch {
	case view.Settings.ExtensionsOff != "":
		return onlyLive + ", but the host loads no extension, because " + view.Settings.ExtensionsOff, nil
	case view.Live.BlockedBy == inventory.AwaitsTrust:
		return WhyLiveIsBlocked(view.Live), nil
	case view.Host.Live.AwaitedTrust != nil:
		return onlyLive + "; run `" + workspace.CommandLine(fix) + "`, and then trust the hook in " + view.Host.Title, nil
	case view.Live.BlockedBy != 0:
		return WhyLiveIsBlocked(view.Live), fix
	case view.Live.Lags:
		return "an earlier release wrote the extension, which cannot reach it; live on renews it", fix
	case view.Live.IsOld:
		return "an earlier release wrote the extension, which carries no model and reaches no skill; live on renews it", fix
	}
	return onlyLive, fix
}
