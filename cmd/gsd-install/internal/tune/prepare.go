package tune

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"gsd-install/cmd/gsd-install/internal/run"
	"gsd-install/cmd/gsd-install/internal/usage"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/git"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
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
	// Extra has the user's own arguments for the host.
	Extra []string
}

// A Tuning is a prepared job. The caller must still set its Repeat and MaxCost.
type Tuning struct {
	Job
	Host *host.Host
	// ProgramErr is the error from looking for the host's program, or nil if it was found.
	ProgramErr error
}

// Prepare makes the job for a request. It checks everything that can be checked without starting the host or a command
// from the tasks file.
func Prepare(ws *workspace.Workspace, request Request) (tuning Tuning, err error) {
	found, isInRepository := host.FindRepository(ws.Cwd, ws.ReadFile)
	if !isInRepository {
		return tuning, fmt.Errorf("%s: is in no git repository, and each trial needs a copy of one; change to yours", ws.Cwd)
	}
	repository := Repository{Root: found.Root, Environ: ws.Environ}
	tuning.Suite, err = readTasks(ws, request.Tasks, repository)
	if err != nil {
		return tuning, err
	}
	if request.Record != "" {
		tuning.Recorded, err = ReadRecord(request.Record, string(ws.ReadFile(ws.Absolute(request.Record))))
		if err != nil {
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
	content, _ := h.SetEffort(text.WithLF(string(ws.ReadFile(agent.Path))), "") // levelsToTry refuses a broken file
	tuning.Identity = string(h.ID) + " " + agent.Name + " " + content
	tuning.Today, tuning.Levels, err = levelsToTry(ws, agent, request)
	if err != nil {
		return tuning, err
	}
	err = addRunner(ws, &tuning, agent, request, repository)
	return tuning, err
}

// readTasks reads a tasks file, and resolves each task's ref to a commit.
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
			commits[task.Ref], err = repository.Commit(task.Ref)
			if err != nil {
				return suite, suite.errorAt(task.Line, "the ref %q is no commit of this repository (%v)", task.Ref, err)
			}
		}
		suite.Tasks[i].Commit = commits[task.Ref]
	}
	return suite, nil
}

// addRunner sets the Runner and the Missing fields of tuning.
func addRunner(
	ws *workspace.Workspace,
	tuning *Tuning,
	agent inventory.HostAgent,
	request Request,
	repository Repository,
) error {
	h := agent.Target.Host
	for _, arg := range request.Extra {
		if strings.HasPrefix(strings.TrimLeft(arg, "-"), h.Carrier.Key) {
			return fmt.Errorf("%s would give every trial one level; choose them with --levels", arg)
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
	startDir, _ := filepath.Rel(repository.Root, ws.Cwd) // cannot fail, because Cwd is inside Root
	changes := changesToCopies(ws, agent, request, repository.Root)
	tuning.ProgramErr = job.ProgramErr
	tuning.Runner = &HostRunner{
		Suite:          tuning.Suite,
		Host:           h,
		Program:        job.Program,
		Agent:          job.File,
		Extra:          request.Extra,
		Env:            git.WithoutRepositoryVariables(job.Env),
		HostEnv:        git.WithoutRepositoryVariables(job.HostEnv),
		Timeout:        request.Timeout,
		TempDir:        ws.Getenv("TMPDIR"),
		StartDir:       startDir,
		CreateSeed:     func(dir, commit string) error { return repository.CreateSeed(dir, commit, changes) },
		CopySeed:       repository.CopySeed,
		CompleteReport: costMeter{ws, h, book, request.PriceFile != ""}.completeReport,
	}
	return nil
}

// changesToCopies returns the changes that CreateSeed makes to the repository's files. The tasks file is removed,
// because its checks give the answers away. A local agent's file is written as it is now.
func changesToCopies(
	ws *workspace.Workspace,
	agent inventory.HostAgent,
	request Request,
	root string,
) map[string][]byte {
	changes := map[string][]byte{}
	change := func(path string, content []byte) {
		if relative, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(relative) {
			changes[filepath.ToSlash(relative)] = content
		}
	}
	change(ws.Absolute(request.Tasks), nil)
	isLocal := workspace.ScopeOf(agent.Target) == workspace.Local
	if isLocal && agent.Relative != "" && agent.Origin != inventory.Plugin {
		path := agent.Path
		if !store.IsInside(path, root) { // a worktree can use the agents of its main checkout
			path = filepath.Join(root, agent.Target.Host.LocalDir, agent.Relative)
		}
		change(path, ws.ReadFile(agent.Path))
	}
	return changes
}
