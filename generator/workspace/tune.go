package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"gsd-install/generator"
	"gsd-install/generator/internal/git"
	"gsd-install/hosts"
	"gsd-install/internal/decide"
	"gsd-install/internal/hostdef"
	"gsd-install/internal/text"
	"gsd-install/internal/tune"
	"gsd-install/resolver"
)

// A TuneRequest is what the user asks of tune. Its files are as they were typed.
type TuneRequest struct {
	Agent, Tasks, Record, PriceFile string
	Efforts                         []resolver.Effort
	Models                          []resolver.Model
	Timeout                         time.Duration
	Programs                        Programs
	// Extra has the user's own arguments for the host.
	Extra []string
}

// A Tuning is a job that lacks only its Repeat and its MaxCost.
type Tuning struct {
	tune.Job
	Host *hosts.Host
	// Missing says why the host has no program, if it has none.
	Missing error
}

// Tune checks all that can be checked without starting a program of the user's.
func (w *Workspace) Tune(request TuneRequest) (tuning Tuning, err error) {
	found, isInOne := hosts.FindRepository(w.Cwd, w.readFile)
	if !isInOne {
		return tuning, fmt.Errorf("%s: is in no git repository, and each trial needs a copy of one; change to yours", w.Cwd)
	}
	repository := git.Repository{Root: found.Root, Environ: w.Environ}
	if tuning.Suite, err = w.readTasks(request.Tasks, repository); err != nil {
		return tuning, err
	}
	if request.Record != "" {
		if tuning.Earlier, err = tune.ReadRecord(request.Record, string(w.readFile(w.Absolute(request.Record)))); err != nil {
			return tuning, err
		}
	}
	agent, err := w.findRunnable(request.Agent)
	if err != nil {
		return tuning, err
	}
	host := agent.Target.Host
	if agent.Origin == generator.BuiltIn && !hostdef.PartsOf(host).Trials.ByName {
		return tuning, errBuiltIn(agent)
	}
	tuning.Host = host
	tuning.Agent = agent.Name
	content, _ := host.SetEffort(text.WithLF(string(w.readFile(agent.Path))), "") // a file that is broken is refused below
	tuning.Identity = string(host.ID) + " " + agent.Name + " " + content
	if tuning.Today, tuning.Levels, err = w.levelsToTry(agent, request); err != nil {
		return tuning, err
	}
	return tuning, w.equip(&tuning, agent, request, repository)
}

func (w *Workspace) readTasks(path string, repository git.Repository) (tune.Suite, error) {
	content, err := w.readPast(tune.MaxTasksBytes, path)
	if err != nil {
		return tune.Suite{}, err
	}
	suite, err := tune.Parse(path, content)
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
func (w *Workspace) levelsToTry(agent Agent, request TuneRequest) (today tune.Level, levels []tune.Level, err error) {
	j := w.judgeFor(agent.Target.Host)
	fit := func(effort resolver.Effort, model resolver.Model) tune.Level {
		d := j.decide(agent, decide.Run{Override: hostdef.Setting(effort, "--levels", ""), Model: model})
		sent := j.Host.Sent(d.Effort.Wanted.Level, d.Model.Sent)
		return tune.Level{Effort: cmp.Or(sent, resolver.Inherit), Model: d.Model.Sent}
	}
	now := j.outcome(agent)
	if now.State == Unreadable {
		return today, nil, fmt.Errorf("%s: %s", agent.Path, now.Cause())
	}
	today = fit(cmp.Or(now.Effort, resolver.Inherit), now.Model)
	efforts := request.Efforts
	if len(efforts) == 0 && today.Effort == resolver.Inherit {
		efforts = resolver.Span(resolver.Low, resolver.Medium) // the session's level is not known
	} else if len(efforts) == 0 {
		efforts = resolver.Span(resolver.Minimal, today.Effort)
	}
	for _, model := range append(slices.Clone(request.Models), today.Model) {
		if model != today.Model && !j.Host.Suits(model) {
			return today, nil, errUnknownModel(model, []*hosts.Host{j.Host})
		}
		ofModel := []tune.Level{fit(today.Effort, model)}
		for _, effort := range efforts {
			ofModel = append(ofModel, fit(effort, model))
		}
		if model != today.Model && len(request.Efforts) > 0 {
			ofModel = ofModel[1:]
		}
		slices.SortStableFunc(
			ofModel,
			func(a, b tune.Level) int { return cmp.Compare(uint(a.Effort.Rank()), uint(b.Effort.Rank())) },
		)
		for _, level := range ofModel {
			if !slices.Contains(levels, level) {
				levels = append(levels, level)
			}
		}
	}
	return today, levels, nil
}
