package tune

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/run"
	"gsd-install/cmd/gsd-install/internal/usage"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// A Request is what the user asks of tune. Its paths are as the user typed them.
type Request struct {
	Agent, Tasks, Record, PriceFile string
	Efforts                         []resolver.Effort
	Models                          []resolver.Model
	Timeout                         time.Duration
	Programs                        workspace.Programs
	// Since is the time of the oldest spawn in the logs to look at.
	Since time.Time
	// Judge compares the answers if there is no tasks file. If it is empty, the host chooses.
	Judge resolver.Model
	// IsUnconfined reports whether the agent is to have the user's own permissions.
	IsUnconfined bool
	// Extra has the user's own arguments for the host.
	Extra []string
	// Warn shows a warning while trials run. It is called once for each, and never concurrently.
	Warn func(string)
}

// A Tuning is a prepared job. The caller must still set its Rounds, MaxCost and Jobs.
type Tuning struct {
	Job
	// Agent is the agent's name.
	Agent string
	Host  *host.Host
	Store *Store
	// ProgramErr is the error from looking for the host's program, or nil if it was found.
	ProgramErr error
	// Past is what the agent's logged spawns have cost.
	Past Past
	// Replay counts the logged spawns that the tasks are from. It is nil with a tasks file.
	Replay *Replay
	// Named has what most of the logged spawning calls have named, which beats any setting of the agent's.
	Named Level
	// SessionEffort is the level that an agent with none of its own runs at. It is empty if that is not known.
	SessionEffort resolver.Effort

	agent  inventory.HostAgent
	runner *hostRunner
	// inherited has what the user's settings choose in place of an effort or a model that today's level leaves open.
	inherited []string
}

// Prepare makes the job for a request. It checks everything that can be checked without starting the host or a command
// from the tasks file, and writes nothing.
func Prepare(ws *workspace.Workspace, request Request) (*Tuning, error) {
	found, isInRepository := host.FindRepository(ws.Cwd, ws.ReadFile)
	if !isInRepository {
		return nil, fmt.Errorf("%s: is in no git repository, and each trial needs a copy of one; change to yours", ws.Cwd)
	}
	agent, err := findAgent(ws, request)
	if err != nil {
		return nil, err
	}
	h := agent.Target.Host
	if agent.Origin == inventory.BuiltIn && !h.Trials.SpawnsAgent {
		return nil, run.BuiltInError(agent)
	}
	t := &Tuning{Job: Job{Timeout: request.Timeout}, Agent: agent.Name, Host: h, agent: agent}
	if t.Store, err = newStore(ws, ws.Disk.RealPath(found.Root), string(h.ID), agent.Name, request.Record); err != nil {
		return nil, err
	}
	if t.Recorded, err = t.Store.read(ws); err != nil {
		return nil, err
	}
	if err := t.addRunner(ws, request, found); err != nil {
		return nil, err
	}
	if request.Tasks == "" {
		err = t.takeTasksFromLogs(ws, request, found)
	} else {
		err = t.readTasks(ws, request)
	}
	if err != nil {
		return nil, err
	}
	if err := t.chooseLevels(ws, request); err != nil {
		return nil, err
	}
	t.addKeys(request)
	t.runner.today = t.Today
	return t, nil
}

// findAgent returns the agent to tune. With no tasks file, it prefers a host whose logs have tasks.
func findAgent(ws *workspace.Workspace, request Request) (inventory.HostAgent, error) {
	for _, h := range hosts.All() {
		canReplay := request.Tasks == "" && len(ws.Options.Hosts) == 0 && h.Trials != nil && h.Trials.Replay != nil
		if !canReplay {
			continue
		}
		if agent, isFound := agents.Find(ws, h, request.Agent); isFound {
			return agent, nil
		}
	}
	return run.FindAgent(ws, request.Agent)
}

// readTasks reads the tasks file, and resolves each task's ref to a commit.
func (t *Tuning) readTasks(ws *workspace.Workspace, request Request) error {
	content, err := ws.ReadLimited(MaxTasksBytes, request.Tasks)
	if err != nil {
		return err
	}
	suite, err := Parse(request.Tasks, content)
	if err != nil {
		return err
	}
	r := t.runner
	commits := map[string]string{}
	for i, task := range suite.Tasks {
		if commits[task.Ref] == "" {
			commits[task.Ref], err = r.repository.Commit(task.Ref)
			if err != nil {
				return suite.errorAt(task.Line, "the ref %q is no commit of this repository (%v)", task.Ref, err)
			}
		}
		suite.Tasks[i].Commit = commits[task.Ref]
	}
	t.Tasks, r.suite = suite.Tasks, suite
	path := ws.Disk.RealPath(ws.Absolute(request.Tasks))
	r.tasksFile = path
	r.hide(ws, path)
	if commits["HEAD"] != "" && r.repository.hasUncommittedWork() {
		ws.Warn("the copies are of the last commit, and lack your uncommitted work")
	}
	if len(t.Tasks) > MaxPairs {
		ws.Warn(fmt.Sprintf("only the first %d tasks are used", MaxPairs))
	}
	t.Past = r.pastCosts(ws, t.Agent, request.Since, func(string) bool { return true })
	return nil
}

// addKeys gives each task its key. A recorded trial is reused only if it has the same one. The first five parts are the
// whole key of a trial that b41635b recorded.
func (t *Tuning) addKeys(request Request) {
	model := t.runner.model
	content, _ := t.Host.SetEffort(text.WithLF(model.Definition), "") // chooseLevels refuses a broken file
	instructions := t.Host.Trials.Start(t.runner.surroundings, model).Instructions
	identity := string(t.Host.ID) + " " + t.Agent + " " + content
	for i, task := range t.Tasks {
		parts := slices.Concat([]string{identity, t.runner.suite.Setup, task.Prompt, task.Check, task.Commit}, task.MayChange)
		if task.Setup != "" {
			parts = append(parts, "setup: "+task.Setup)
		}
		parts = slices.Concat(parts, instructions, t.inherited)
		for _, skill := range model.Skills {
			parts = append(parts, skill.Text)
		}
		if request.IsUnconfined {
			parts = append(append(parts, "unconfined"), request.Extra...)
		}
		t.Tasks[i].Key = hashOf(parts...)
	}
}

// addRunner sets the Runner and ProgramErr.
func (t *Tuning) addRunner(ws *workspace.Workspace, request Request, found host.Repository) error {
	h := t.Host
	if err := checkExtra(h, request); err != nil {
		return err
	}
	job, err := run.JobFor(ws, t.agent, request.Programs)
	if err != nil {
		return err
	}
	book, err := usage.PriceBook(ws, request.PriceFile)
	if err != nil {
		return err
	}
	maps.Copy(book.OwnNames, ws.Snapshot(h).Settings.OwnNames)
	global, _ := ws.Target(h, workspace.Global) // this fails only with no home folder, and so no logs
	warn := onceEach(request.Warn)
	trees := spellingsOf(ws, found.Root, found.Main)
	waysBack := slices.Concat(trees, sharedPythons(ws))
	keep := append(h.DirVars(), workspace.HomeVariable())
	startDir, _ := filepath.Rel(found.Root, ws.Cwd) // cannot fail, because Cwd is inside Root
	r := &hostRunner{
		copies: &copies{
			repository: Repository{Root: found.Root, Environ: ws.Environ}, startDir: startDir, warn: warn,
			tempDir: tempDirOutside(ws, trees),
		},
		commands:     commands{request.Timeout},
		host:         h,
		surroundings: ws.Snapshot(h).Surroundings,
		program:      ws.Absolute(job.Program),
		trees:        trees,
		env:          withoutWaysBack(job.Env, waysBack, keep),
		hostEnv:      withoutWaysBack(job.HostEnv, waysBack, keep),
		store:        t.Store,
		meter: &costMeter{
			disk: ws.Disk, logs: usage.SourceOf(ws, global), book: book, hasOwnPrices: request.PriceFile != "", warn: warn,
		},
	}
	r.model = host.Trial{
		Call:        job.Call,
		Hidden:      spellingsOf(ws, found.Root, found.Main, ws.Home, global.Dir, filepath.Dir(t.Store.Dir)),
		Readable:    readableFolders(ws, r.program, trees),
		IsCommitted: r.repository.isCommitted,
	}
	r.hide(ws, r.repository.worktrees()...)
	if request.Record != "" {
		r.hide(ws, ws.Absolute(request.Record))
	}
	r.chooseAccess(ws, request)
	ws.Warn(h.Trials.Start(r.surroundings, r.model).Warnings...)
	t.runner, t.Runner, t.ProgramErr = r, r, job.ProgramErr
	return nil
}

// chooseAccess decides what the agent may do, and warns if that is more or less than the user may expect.
func (r *hostRunner) chooseAccess(ws *workspace.Workspace, request Request) {
	if request.IsUnconfined {
		r.model.Access, r.model.Extra = host.Unconfined, request.Extra
		ws.Warn("with --unconfined your own rules decide what the agent may do, and nobody is asked; allow more after --")
		return
	}
	why := whyNoSandbox(ws, r.host)
	r.model.HasSandbox = why == ""
	r.needsShortTemp = why == "" && len(r.host.Trials.SandboxNeeds) > 0
	if request.Tasks == "" {
		r.model.Access = host.ReadOnly
	} else if why != "" {
		ws.Warn("the agent can read and edit files but run no programs, because " + why)
	}
}

// hide keeps each of the paths from the agent, unless it is inside a folder that is hidden already.
func (r *hostRunner) hide(ws *workspace.Workspace, paths ...string) {
	for _, path := range spellingsOf(ws, paths...) {
		if !slices.ContainsFunc(r.model.Hidden, func(dir string) bool { return store.IsInside(path, dir) }) {
			r.model.Hidden = append(r.model.Hidden, path)
		}
	}
}

// checkExtra returns an error for an argument of the user's that would pin the level, or could undo the confinement.
func checkExtra(h *host.Host, request Request) error {
	for _, arg := range request.Extra {
		if strings.HasPrefix(strings.TrimLeft(arg, "-"), h.Carrier.Key) {
			return fmt.Errorf("%s would give every trial one level; choose them with --levels", arg)
		}
	}
	rest := strings.ReplaceAll(strings.Join(request.Extra, " "), "=", " ") + " "
	for _, needless := range h.Trials.NeedlessArgs {
		rest = strings.ReplaceAll(rest, needless+" ", "")
	}
	if strings.TrimSpace(rest) != "" && !request.IsUnconfined {
		return fmt.Errorf("%q could let a trial out of its copy; leave it out, or pass --unconfined", strings.Fields(rest)[0])
	}
	return nil
}

// spellingsOf returns the folders as they are written and with their links resolved, the longest first.
func spellingsOf(ws *workspace.Workspace, dirs ...string) (spellings []string) {
	for _, dir := range dirs {
		for _, spelling := range []string{dir, ws.Disk.RealPath(dir)} {
			if filepath.IsAbs(dir) && !slices.Contains(spellings, spelling) {
				spellings = append(spellings, spelling)
			}
		}
	}
	slices.SortStableFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	return spellings
}

// tempDirOutside returns the user's folder for temporary files or, if that is inside the repository, its parent.
func tempDirOutside(ws *workspace.Workspace, trees []string) string {
	dir := ws.Getenv("TMPDIR")
	isInTree := func(tree string) bool { return store.IsInside(ws.Disk.RealPath(ws.Absolute(dir)), tree) }
	if dir != "" && slices.ContainsFunc(trees, isInTree) {
		return filepath.Dir(trees[len(trees)-1])
	}
	return dir
}

// onceEach returns a function that passes each message on to show the first time. It is safe for concurrent use.
func onceEach(show func(string)) func(string) {
	var mutex sync.Mutex
	isShown := map[string]bool{}
	return func(message string) {
		mutex.Lock()
		defer mutex.Unlock()
		if !isShown[message] {
			isShown[message] = true
			show(message)
		}
	}
}
