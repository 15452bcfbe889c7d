package tune

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/usage"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// fewestSpawns is the number of usable spawns below which a result would be about too few tasks.
const fewestSpawns = 5

// DefaultDays is how far back tune looks in the logs, unless the user says.
const DefaultDays = 30

// A Replay counts the agent's logged spawns in this repository.
type Replay struct {
	Found   int                   `json:"found"`
	Usable  int                   `json:"usable"`
	LeftOut map[host.Obstacle]int `json:"left_out"`
}

// DescribeLeftOut returns a sentence that counts the spawns that cannot be run again, or "" if there are none.
func (r Replay) DescribeLeftOut() string {
	var counts []string
	for _, reason := range []struct {
		obstacle host.Obstacle
		words    string
	}{
		{host.Edited, "edited a file"},
		{host.Forked, "forked the session"},
		{host.CutShort, "did not finish"},
		{host.Resumed, "had a second message"},
		{host.UsedWebOrMCP, "used the web or MCP"},
		{host.RanProgram, "ran a program that a trial cannot"},
		{host.MissingFile, "read a file that is not in their commit"},
		{host.LostDiff, "looked at a diff that cannot be rebuilt"},
		{host.LostCommit, "ran at a commit that is unknown or gone"},
	} {
		if count := r.LeftOut[reason.obstacle]; count > 0 {
			counts = append(counts, fmt.Sprint(count, " ", reason.words))
		}
	}
	if len(counts) == 0 {
		return ""
	}
	return "Left out: " + strings.Join(counts, ", ") + "."
}

// A pastSpawn is a logged spawn, with what is known of the repository at the time.
type pastSpawn struct {
	host.LoggedSpawn
	// tree is the root of the checkout that it ran in, as the log spells it.
	tree string
	// edited lists the files that its session had changed since the commit, as slash-separated paths in the tree.
	edited []string
	// since is when the commit was checked out, if the reflog is what names it.
	since time.Time
}

func (s *pastSpawn) name() string { return fmt.Sprintf("%.17s", s.ID) }

// relative returns the slash-separated path within the tree of a file that the log names, or "" if it is outside.
func (s *pastSpawn) relative(path string) string {
	relative, err := filepath.Rel(s.tree, host.ResolvePath(s.Dir, path))
	isInGit := slices.ContainsFunc(strings.Split(filepath.ToSlash(relative), "/"), func(name string) bool {
		return strings.EqualFold(name, ".git")
	})
	if err != nil || !filepath.IsLocal(relative) || isInGit || strings.ContainsAny(relative, "\n\r\x00") {
		return ""
	}
	return filepath.ToSlash(relative)
}

// sees returns the path of the file if the edit was uncommitted when the spawn started, and otherwise "".
func (s *pastSpawn) sees(edit host.LoggedEdit) string {
	path := s.relative(edit.Path)
	covers := func(listed string) bool {
		return s.relative(listed) == path || strings.HasPrefix(path, strings.TrimPrefix(s.relative(listed)+"/", "./"))
	}
	wasDirty := slices.ContainsFunc(s.Changed, covers) || slices.ContainsFunc(s.Untracked, covers)
	if !s.since.IsZero() {
		wasDirty = edit.Time.After(s.since)
	}
	if !wasDirty || edit.Time.After(s.Time) {
		return ""
	}
	return path
}

// takeTasksFromLogs makes a task of each logged spawn in this repository that can be run again.
func (t *Tuning) takeTasksFromLogs(ws *workspace.Workspace, request Request, found host.Repository) error {
	r := t.runner
	if t.Host.Trials.Replay == nil {
		return fmt.Errorf("the logs of %s do not have its agents' tasks, so write some and pass --tasks FILE", t.Host.Title)
	}
	r.judge = cmp.Or(request.Judge, t.Host.Trials.Replay.StrongestModel)
	if !host.KnowsModel(ws.Snapshot(t.Host).Settings.HostFor(""), r.judge) {
		return fmt.Errorf("--judge: %w", edit.UnknownModelError(ws.Config, r.judge, []*host.Host{t.Host}, ""))
	}
	treeOf := treeFinder(ws, found)
	paths := usage.LogPaths(ws.Disk.Fs, r.meter.logs, request.Since)
	spawns, unread := r.readSpawns(ws, paths, t.Agent, request.Since, treeOf)
	if unread > 0 {
		ws.Warn(fmt.Sprintf("lines of the agent's logs that are broken or too large, and were passed over: %d", unread))
	}

	t.IsJudged, t.Judge = true, r.judge
	t.Replay = &Replay{Found: len(spawns), LeftOut: map[host.Obstacle]int{}}
	for _, spawn := range spawns {
		if spawn.Obstacle != "" {
			t.Replay.LeftOut[spawn.Obstacle]++
			continue
		}
		t.Tasks = append(t.Tasks, Task{
			Name: spawn.name(), Prompt: spawn.Task, Commit: spawn.Commit, spawn: spawn,
		})
	}
	t.Replay.Usable = len(t.Tasks)
	if len(t.Tasks) < fewestSpawns {
		const tooFew = "the logs have %s of %s in this repository, of which %d can be run again, and tune " +
			"needs %d. %sLook further back with --since, or write tasks and pass --tasks FILE"
		count := fmt.Sprint(len(spawns), " spawns")
		if len(spawns) == 1 {
			count = "1 spawn"
		}
		leftOut := strings.TrimLeft(t.Replay.DescribeLeftOut()+" ", " ")
		return fmt.Errorf(tooFew, count, t.Agent, len(t.Tasks), fewestSpawns, leftOut)
	}
	t.putTriedTasksFirst()
	t.Named = Level{
		Effort: commonest(t.Tasks, func(s *pastSpawn) resolver.Effort { return s.NamedEffort }),
		Model:  commonest(t.Tasks, func(s *pastSpawn) resolver.Model { return s.NamedModel }),
	}
	for _, trial := range t.Recorded {
		if isTest := trial.Step == TestedFirst ||
			trial.Step == TestedSecond; isTest && trial.Worse != OtherAnswer &&
			trial.Invalid == "" {
			t.PoorAnswers = append(t.PoorAnswers, trial.Task)
		}
	}
	if t.PoorAnswers = slices.Compact(slices.Sorted(slices.Values(t.PoorAnswers))); len(t.PoorAnswers) >= fewestSpawns {
		t.PoorAnswers = nil // the judges are what is poor
	}
	t.Past = r.pastCosts(ws, t.Agent, request.Since, func(dir string) bool { return treeOf(dir) != "" })
	return nil
}

// commonest returns the value that over half of the tasks' spawns have, or the zero value.
func commonest[T comparable](tasks []Task, valueOf func(*pastSpawn) T) (none T) {
	counts := map[T]int{}
	for _, task := range tasks {
		value := valueOf(task.spawn)
		if counts[value]++; 2*counts[value] > len(tasks) {
			return value
		}
	}
	return none
}

// putTriedTasksFirst keeps the order of an earlier run, so that spawns since then do not push its trials out.
func (t *Tuning) putTriedTasksFirst() {
	firstTrial := map[string]time.Time{}
	for _, trial := range slices.Backward(t.Recorded) {
		firstTrial[trial.Task] = trial.Started
	}
	slices.SortStableFunc(t.Tasks, func(a, b Task) int {
		_, isATried := firstTrial[a.Name]
		_, isBTried := firstTrial[b.Name]
		switch {
		case isATried == isBTried:
			return 0
		case isATried:
			return -1
		}
		return 1
	})
	t.Tasks = t.Tasks[:min(len(t.Tasks), MaxPairs)]
}

// treeFinder returns a function that returns the root of the checkout that a folder is in, if that is the repository or
// one of its worktrees. It is not safe for concurrent use.
func treeFinder(ws *workspace.Workspace, ours host.Repository) func(dir string) string {
	trees := map[string]string{}
	return func(dir string) string {
		tree, isKnown := trees[dir]
		if !isKnown && filepath.IsAbs(dir) {
			if found, exists := host.FindRepository(dir, ws.ReadFile); exists && ws.Disk.IsSameFile(found.Main, ours.Main) {
				tree = found.Root
			}
			trees[dir] = tree
		}
		return tree
	}
}

// readSpawns returns the agent's spawns in the repository that the logs have, the newest first. Each that cannot be run
// again has its Obstacle. unread counts the lines that were passed over.
func (r *hostRunner) readSpawns(
	ws *workspace.Workspace, paths []string, agent string, since time.Time, treeOf func(string) string,
) (spawns []*pastSpawn, unread int) {
	spawns = make([]*pastSpawn, len(paths))
	unread = usage.ScanEach(ws.Disk.Fs, paths, func(i int) logs.LineReader {
		spawns[i] = &pastSpawn{}
		return r.host.Trials.Replay.OpenSpawn(paths[i], agent, ws.ReadFile, &spawns[i].LoggedSpawn)
	})
	isSeen := map[string]bool{} // a folder of logs may have been copied
	spawns = slices.DeleteFunc(spawns, func(spawn *pastSpawn) bool {
		spawn.tree = treeOf(spawn.Dir)
		isLeftOut := spawn.tree == "" || spawn.Time.Before(since) || isSeen[spawn.name()]
		isSeen[spawn.name()] = isSeen[spawn.name()] || !isLeftOut
		return isLeftOut
	})
	for _, spawn := range spawns {
		switch {
		case strings.TrimSpace(spawn.Task) == "":
			spawn.meet(host.CutShort)
		case spawn.NeedsSandbox && !r.model.HasSandbox:
			spawn.meet(host.RanProgram)
		case ws.Disk.IsDir(spawn.Dir):
		case spawn.Worktree != "" && spawn.Commit != "":
			spawn.tree = spawn.Worktree
		default:
			spawn.meet(host.LostCommit) // the reflog has gone with its folder
		}
	}
	slices.SortStableFunc(spawns, func(a, b *pastSpawn) int { return b.Time.Compare(a.Time) })
	r.findCommits(spawns)
	r.findRevisions(spawns)
	r.findEdits(spawns)
	r.findMissingFiles(spawns)
	return spawns, unread
}

func (s *pastSpawn) meet(obstacle host.Obstacle) { s.Obstacle = cmp.Or(s.Obstacle, obstacle) }
