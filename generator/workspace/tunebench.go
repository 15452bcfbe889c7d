package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gsd-install/generator"
	"gsd-install/generator/internal/git"
	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/hosts/usage"
	"gsd-install/internal/hostdef"
	"gsd-install/internal/prices"
	"gsd-install/internal/tune"
)

// equip gives the job its bench.
func (w *Workspace) equip(tuning *Tuning, agent Agent, request TuneRequest, repository git.Repository) error {
	host := agent.Target.Host
	for _, word := range request.Extra {
		if strings.HasPrefix(strings.TrimLeft(word, "-"), host.Carrier.Key) {
			return fmt.Errorf("%s would give every trial one level; choose them with --levels", word)
		}
	}
	run, err := w.runJob(agent, request.Programs)
	if err != nil {
		return err
	}
	book, err := w.priceBook(request.PriceFile)
	if err != nil {
		return err
	}
	start, _ := filepath.Rel(repository.Root, w.Cwd) // one lies in the other
	changes := w.changesToACopy(agent, request, repository.Root)
	tuning.Missing = run.Missing
	tuning.Bench = &tune.HostBench{
		Suite:   tuning.Suite,
		Host:    host,
		Program: run.Program,
		Agent:   run.File,
		Extra:   request.Extra,
		Env:     git.OutsideARepository(run.Env),
		HostEnv: git.OutsideARepository(run.HostEnv),
		Timeout: request.Timeout,
		TempDir: w.Getenv("TMPDIR"),
		Start:   start,
		Seed:    func(dir, commit string) error { return repository.Seed(dir, commit, changes) },
		Plant:   repository.Plant,
		Settle:  cashier{w, host, book, request.PriceFile != ""}.settle,
	}
	return nil
}

// changesToACopy takes the tasks away, since their checks give the answers, and adds the agent's file as it is now.
func (w *Workspace) changesToACopy(agent Agent, request TuneRequest, root string) map[string][]byte {
	changes := map[string][]byte{}
	change := func(path string, content []byte) {
		if within, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(within) {
			changes[filepath.ToSlash(within)] = content
		}
	}
	change(w.Absolute(request.Tasks), nil)
	if host := agent.Target.Host; ScopeOf(agent.Target) == Local && agent.Relative != "" &&
		agent.Origin != generator.Plugin {
		path := agent.Path
		if !store.LiesIn(path, root) { // as a worktree has its main checkout's
			path = filepath.Join(root, host.LocalDir, agent.Relative)
		}
		change(path, w.readFile(agent.Path))
	}
	return changes
}

// A cashier works out what a run has cost.
type cashier struct {
	*Workspace
	host *hosts.Host
	book *prices.Book
	// hasOwnPrices says that the user's prices are to win over the host's own sum.
	hasOwnPrices bool
}

// settle prefers the logs to the host's count of tokens, since only those have its subagents.
func (c cashier) settle(run tune.Run) (hostdef.Report, error) {
	report := run.Report
	if report.Cost != nil && !c.hasOwnPrices {
		return report, nil
	}
	target, _ := c.target(c.host, Global) // with no home there are no logs
	const clockSlack = 2 * time.Second
	log := usage.Read(c.Disk.Fs, []usage.Source{c.logsOf(target)}, run.Started.Add(-clockSlack), func(int, int) {})
	requests := slices.DeleteFunc(log.Requests, func(r usage.Request) bool { return !store.LiesIn(r.Dir, run.Dir) })
	if len(requests) == 0 && report.Cost != nil {
		return report, nil
	}
	if len(requests) == 0 && report.Tokens != (usage.Tokens{}) {
		model := cmp.Or(run.Model, c.host.UsualModel())
		requests = []usage.Request{{Context: &usage.Context{Model: model}, Tokens: report.Tokens}}
	}
	report.Fault = cmp.Or(report.Fault, c.refusalIn(log.Paths, report.Session))
	report.Cost = new(0.0)
	for _, request := range requests {
		dollars, err := c.price(request)
		if err != nil {
			return report, err
		}
		*report.Cost += dollars
	}
	return report, nil
}

func (c cashier) refusalIn(logs []string, session string) string {
	find := hostdef.PartsOf(c.host).Trials.RefusalInLog
	at := slices.IndexFunc(logs, func(path string) bool { return strings.Contains(filepath.Base(path), session) })
	if find == nil || session == "" || at < 0 {
		return ""
	}
	return find(string(c.readFile(logs[at])))
}

// price counts a model that is newer than our list as its forerunner, so that the cap still holds.
func (c cashier) price(request usage.Request) (float64, error) {
	model := request.Model
	request.Context = &usage.Context{Model: c.book.StandIn(model)}
	dollars, isPriced := usage.At(c.book)(request)
	if !isPriced {
		return 0, fmt.Errorf("no price is known for %q, so --max-cost cannot be kept; give one with --prices", model)
	}
	if request.Model != model {
		c.warn(fmt.Sprintf("no price is known for %s, so it is counted as %s; --prices can give one", model, request.Model))
	}
	return dollars, nil
}
