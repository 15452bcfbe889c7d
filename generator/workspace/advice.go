package workspace

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"

	"gsd-install/generator"
	"gsd-install/generator/internal/inventory"
	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/internal/decide"
	"gsd-install/internal/hostdef"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// Fix completes the arguments of a command that we advise, with the flags that chose the home, the folder and the
// config, so that it works as printed.
func (w *Workspace) Fix(words ...string) []string {
	for _, flag := range [][]string{{"--home", w.options.Home}, {"--cwd", w.options.Cwd}, {"--config", w.options.Config}} {
		switch {
		case flag[1] == "":
		case flag[0] == "--cwd":
			words = append(words, flag[0], w.Cwd)
		default:
			words = append(words, flag...)
		}
	}
	return words
}

// Advice is Fix as a whole line, for the user to copy.
func (w *Workspace) Advice(words ...string) string { return AsTyped(w.Fix(words...)) }

// AsTyped gives the command line of a fix.
func AsTyped(fix []string) string {
	return text.CommandLine(runtime.GOOS, append([]string{"gsd-install"}, fix...)...)
}

// A Problem is something that the policy or an install wants, and that is not so.
type Problem struct {
	// Host is nil for a problem of the config's.
	Host   *hosts.Host
	Agents []string
	Kind   ProblemKind
	// Message names no agent, so that equal ones can be grouped.
	Message string
	// Fix is the arguments of one command, or nil where only a person can act.
	Fix []string
}

// A ProblemKind is a State that is one, or else one of the constants.
type ProblemKind string

const (
	driftProblem     ProblemKind = "drift"
	ceilingProblem   ProblemKind = "above_ceiling"
	liveProblem      ProblemKind = "live_not_loading"
	oldLiveProblem   ProblemKind = "live_outdated"
	untrustedProblem ProblemKind = "untrusted"
	configProblem    ProblemKind = "config"
)

func (p Problem) advice() string {
	if p.Fix == nil {
		return p.Message
	}
	return "run " + AsTyped(p.Fix)
}

func (p Problem) adviceWithCause() string {
	if p.Fix == nil {
		return p.Message
	}
	return p.Message + "; " + p.advice()
}

// Problems gives what is wrong with these agents. Equal problems are joined.
func (w *Workspace) Problems(outcomes []*Outcome) []Problem {
	var problems []Problem
	judges := map[resolver.Runtime]judge{}
	for _, o := range outcomes {
		host := o.Target.Host
		if _, isKnown := judges[host.ID]; !isKnown {
			judges[host.ID] = w.judgeFor(host)
		}
		if problem := w.problemOf(judges[host.ID], *o); problem.Kind != "" {
			problems = append(problems, problem)
		}
	}
	return w.joined(problems)
}

// joined makes one of the problems that differ only in their agents, and in the files that their fixes include.
func (w *Workspace) joined(problems []Problem) []Problem {
	var joined []Problem
	places := map[string]int{}
	for _, problem := range problems {
		common, own := problem.Fix, []string(nil)
		if at := slices.Index(common, "--include"); at >= 0 {
			common, own = common[:at], common[at:]
		}
		key := fmt.Sprint(problem.Host.ID, problem.Kind, problem.Message, common)
		if at, isKnown := places[key]; isKnown {
			joined[at].Agents = append(joined[at].Agents, problem.Agents...)
			joined[at].Fix = append(joined[at].Fix, own...)
			continue
		}
		places[key] = len(joined)
		joined = append(joined, problem)
	}
	return joined
}

// problemOf gives the zero value for an agent that is as it should be, or that nobody has asked anything of.
func (w *Workspace) problemOf(j judge, o Outcome) Problem {
	problem := Problem{Host: j.Host, Agents: []string{o.Name}, Kind: ProblemKind(o.State), Message: o.Cause()}
	ceiling := w.Config.Ceiling()
	isAbove := ceiling.IsSet() && o.isAbove(ceiling.Value) && o.State != Hidden
	switch {
	case o.isSpareCopy(), !isAbove && (!o.IsWanted() || o.State == InStep):
		return Problem{}
	case o.cause.Kind == decide.FileMissing:
		problem.Kind = driftProblem
		problem.Fix = w.fixIn(o.Target, "install")
	case o.cause.Kind == decide.Distrusted:
		problem.Kind = untrustedProblem
	case o.State == Stale:
		problem.Message, problem.Fix = w.syncFor(o)
	case o.State == NeedsLive:
		problem.Message, problem.Fix = w.liveFor(j)
	case o.State == Hidden && hostdef.PartsOf(j.Host).TakesEitherNamesake && store.LiesIn(o.Source.File, o.Target.Dir):
		problem.Message = "whether the host takes it or " + o.Source.File +
			" cannot be foretold; remove or rename one of the two"
	case o.State == Hidden:
		problem.Message = "it is hidden by " + o.Source.String() + "; remove or rename one of the two"
	case o.cause.Kind == decide.CannotTake && !isAbove && (o.Effort != "" || o.Follows != ""):
		return Problem{} // nothing that a user could do would make the host take it
	}
	if isAbove && !o.IsManaged() {
		problem.Kind = ceilingProblem
		problem.Message = fmt.Sprintf("it runs at %s, above your ceiling of %s", o.Effort, ceiling.Value)
		if problem.Fix == nil && j.setUp.Live != decide.LiveLoads && j.asIfLive().outcome(o.Agent).ByLive {
			_, problem.Fix = w.liveFor(j)
		}
	}
	return problem
}

// fixIn gives a command that works on the one folder.
func (w *Workspace) fixIn(target generator.Target, command string) []string {
	fix := []string{command, "--" + string(ScopeOf(target)), "--host", string(target.Host.ID)}
	if usual, _ := w.usualTarget(target.Host, ScopeOf(target)); usual.Dir != target.Dir {
		fix = append(fix, "--config-dir", target.Dir)
	}
	return w.Fix(fix...)
}

func (w *Workspace) syncFor(o Outcome) (message string, fix []string) {
	fix = w.fixIn(o.Target, "effort-sync")
	switch obstacle := inventory.RecordOf(o.Installed).Found.Obstacle; {
	case obstacle != "":
		return "its file " + string(obstacle) + ", which is never replaced; set the effort in the file that it points to", nil
	case o.Origin == generator.GSDCore && !o.File.HasEffort && !o.IsAboutModel():
		return "gsd-core wrote its file without an effort", fix
	case !o.IsManaged():
		fix = append(fix, "--include", regexp.MustCompile(`[*?\[\\]`).ReplaceAllString(o.Relative, `[$0]`))
	}
	return "its file does not have what your policy gives", fix
}

const oldExtension = "an earlier release wrote the extension, which carries no model and reaches no skill; " +
	"live on renews it"

// liveFor says how live can come to run on the host.
func (w *Workspace) liveFor(j judge) (message string, fix []string) {
	fix = w.Fix("live", "on", "--host", string(j.Host.ID))
	needsTrust := hostdef.PartsOf(j.Host).Live.AwaitedTrust != nil
	switch {
	case j.Settings.ExtensionsOff != "":
		return "only live can reach it, but the host loads no extension, because " + j.Settings.ExtensionsOff, nil
	case j.Live.Hindrance == inventory.AwaitsTrust:
		return obstacleOf(j.Live), nil
	case needsTrust:
		return "only live can reach it; run `" + AsTyped(fix) + "`, and then trust the hook in " + j.Host.Title, nil
	case j.Live.Hindrance != 0:
		return obstacleOf(j.Live), fix
	case j.Live.IsOld:
		return oldExtension, fix
	}
	return "only live can reach it", fix
}
