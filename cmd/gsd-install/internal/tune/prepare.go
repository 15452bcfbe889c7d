package tune

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/run"
	"gsd-install/cmd/gsd-install/internal/usage"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/git"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// A Request is what the user asks of tune. Its files are as they were typed.
type Request struct {
	Agent, Tasks, Record, PriceFile string
	Efforts                         []resolver.Effort
	Models                          []resolver.Model
	Timeout                         time.Duration
	Programs                        workspace.Programs
	// Extra has the user's own arguments for the host.
	Extra []string
}

// A Tuning is a job that lacks only its Repeat and its MaxCost.
type Tuning struct {
	Job
	Host *host.Host
	// Missing says why the host has no program, if it has none.
	Missing error
}

// Prepare checks all that can be checked without starting a program of the user's.
func Prepare(ws *workspace.Workspace, request Request) (tuning Tuning, err error) {
	found, isInOne := host.FindRepository(ws.Cwd, ws.ReadFile)
	if !isInOne {
		return tuning, fmt.Errorf("%s: is in no git repository, and each trial needs a copy of one; change to yours", ws.Cwd)
	}
	repository := Repository{Root: found.Root, Environ: ws.Environ}
	if tuning.Suite, err = readTasks(ws, request.Tasks, repository); err != nil {
		return tuning, err
	}
	if request.Record != "" {
		if tuning.Earlier, err = ReadRecord(request.Record, string(ws.ReadFile(ws.Absolute(request.Record)))); err != nil {
			return tuning, err
		}
	}
	agent, err := run.FindAgent(ws, request.Agent)
	if err != nil {
		return tuning, err
	}
	h := agent.Target.Host
	if agent.Origin == inventory.BuiltIn && !h.Trials.ByName {
		return tuning, run.BuiltInError(agent)
	}
	tuning.Host = h
	tuning.Agent = agent.Name
	content, _ := h.SetEffort(text.WithLF(string(ws.ReadFile(agent.Path))), "") // a file that is broken is refused below
	tuning.Identity = string(h.ID) + " " + agent.Name + " " + content
	if tuning.Today, tuning.Levels, err = levelsToTry(ws, agent, request); err != nil {
		return tuning, err
	}
	return tuning, addBench(ws, &tuning, agent, request, repository)
}

func readTasks(ws *workspace.Workspace, path string, repository Repository) (Suite, error) {
	content, err := ws.ReadLimited(MaxTasksBytes, path)
	if err != nil {
		return Suite{}, err
	}
	suite, err := Parse(path, content)
	if err != nil {
		return suite, err
	}
	commits := map[string]string{}
	for i, task := range suite.Tasks {
		if commits[task.Ref] == "" {
			if commits[task.Ref], err = repository.Commit(task.Ref); err != nil {
				return suite, suite.Fault(task.Line, "the ref %q is no commit of this repository (%v)", task.Ref, err)
			}
		}
		suite.Tasks[i].Commit = commits[task.Ref]
	}
	return suite, nil
}

// levelsToTry gives only levels that their model can tell apart.
func levelsToTry(
	ws *workspace.Workspace,
	agent inventory.HostAgent,
	request Request,
) (today Level, levels []Level, err error) {
	view := agents.ViewOf(ws, agent.Target.Host)
	fit := func(effort resolver.Effort, model resolver.Model) Level {
		d := view.Decider.Decide(agent.Facts(), decide.Run{Override: resolver.FromFlag(effort, "--levels"), Model: model})
		sent := view.Host.Sent(d.Effort.Wanted.Level, d.Model.Sent)
		return Level{Effort: cmp.Or(sent, resolver.Inherit), Model: d.Model.Sent}
	}
	now := view.Outcome(agent)
	if now.State == decide.Unreadable {
		return today, nil, fmt.Errorf("%s: %s", agent.Path, now.Summary())
	}
	today = fit(cmp.Or(now.Effort.Sent, resolver.Inherit), now.Model.Sent)
	efforts := request.Efforts
	if len(efforts) == 0 && today.Effort == resolver.Inherit {
		efforts = resolver.Span(resolver.Low, resolver.Medium) // the session's level is not known
	} else if len(efforts) == 0 {
		efforts = resolver.Span(resolver.Minimal, today.Effort)
	}
	for _, model := range append(slices.Clone(request.Models), today.Model) {
		if model != today.Model && !view.Host.AcceptsModel(model) {
			return today, nil, edit.UnknownModelError(model, []*host.Host{view.Host})
		}
		ofModel := []Level{fit(today.Effort, model)}
		for _, effort := range efforts {
			ofModel = append(ofModel, fit(effort, model))
		}
		if model != today.Model && len(request.Efforts) > 0 {
			ofModel = ofModel[1:]
		}
		slices.SortStableFunc(
			ofModel,
			func(a, b Level) int { return cmp.Compare(uint(a.Effort.Rank()), uint(b.Effort.Rank())) },
		)
		for _, level := range ofModel {
			if !slices.Contains(levels, level) {
				levels = append(levels, level)
			}
		}
	}
	return today, levels, nil
}

// addBench gives the job its bench.
func addBench(
	ws *workspace.Workspace,
	tuning *Tuning,
	agent inventory.HostAgent,
	request Request,
	repository Repository,
) error {
	h := agent.Target.Host
	for _, word := range request.Extra {
		if strings.HasPrefix(strings.TrimLeft(word, "-"), h.Carrier.Key) {
			return fmt.Errorf("%s would give every trial one level; choose them with --levels", word)
		}
	}
	job, err := run.JobFor(ws, agent, request.Programs)
	if err != nil {
		return err
	}
	book, err := usage.PriceBook(ws, request.PriceFile)
	if err != nil {
		return err
	}
	start, _ := filepath.Rel(repository.Root, ws.Cwd) // one lies in the other
	changes := changesToACopy(ws, agent, request, repository.Root)
	tuning.Missing = job.Missing
	tuning.Bench = &HostBench{
		Suite:   tuning.Suite,
		Host:    h,
		Program: job.Program,
		Agent:   job.File,
		Extra:   request.Extra,
		Env:     git.OutsideARepository(job.Env),
		HostEnv: git.OutsideARepository(job.HostEnv),
		Timeout: request.Timeout,
		TempDir: ws.Getenv("TMPDIR"),
		Start:   start,
		Seed:    func(dir, commit string) error { return repository.Seed(dir, commit, changes) },
		Plant:   repository.Plant,
		Settle:  costMeter{ws, h, book, request.PriceFile != ""}.settle,
	}
	return nil
}

// changesToACopy takes the tasks away, since their checks give the answers, and adds the agent's file as it is now.
func changesToACopy(
	ws *workspace.Workspace,
	agent inventory.HostAgent,
	request Request,
	root string,
) map[string][]byte {
	changes := map[string][]byte{}
	change := func(path string, content []byte) {
		if within, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(within) {
			changes[filepath.ToSlash(within)] = content
		}
	}
	change(ws.Absolute(request.Tasks), nil)
	if h := agent.Target.Host; workspace.ScopeOf(agent.Target) == workspace.Local && agent.Relative != "" &&
		agent.Origin != inventory.Plugin {
		path := agent.Path
		if !store.IsInside(path, root) { // as a worktree has its main checkout's
			path = filepath.Join(root, h.LocalDir, agent.Relative)
		}
		change(path, ws.ReadFile(agent.Path))
	}
	return changes
}
