package tune

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"gsd-install/cmd/gsd-install/internal/usage"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
)

// This file works out the repository as a logged spawn saw it: a commit, and its session's edits since.

// findCommits gives each spawn the whole hash of its commit. One whose log names none gets the reflog's.
func (r *hostRunner) findCommits(spawns []*pastSpawn) {
	reflogs := map[string][]reflogEntry{}
	var names []string
	for _, spawn := range spawns {
		if spawn.Commit == "" {
			if _, isRead := reflogs[spawn.tree]; !isRead {
				reflogs[spawn.tree] = Repository{spawn.tree, r.repository.Environ}.reflog()
			}
			entry := checkedOutAt(reflogs[spawn.tree], spawn.Time)
			spawn.Commit, spawn.since = entry.commit, entry.time
		}
		names = append(names, spawn.Commit+"^{commit}")
	}
	for i, hash := range r.repository.resolve(names) {
		if spawns[i].Commit = hash; hash == "" {
			spawns[i].meet(host.LostCommit)
		}
	}
}

// A reflogEntry is a commit, and the second in which it was checked out.
type reflogEntry struct {
	commit string
	time   time.Time
}

// reflog returns the commits that have been checked out, the newest first.
func (r Repository) reflog() (entries []reflogEntry) {
	for line := range strings.Lines(r.ask("log", "--walk-reflogs", "--date=unix", "--format=%H %gd", "HEAD", "--")) {
		commit, selector, _ := strings.Cut(strings.TrimSpace(line), " HEAD@{")
		if seconds, err := strconv.ParseInt(strings.TrimSuffix(selector, "}"), 10, 64); err == nil {
			entries = append(entries, reflogEntry{commit, time.Unix(seconds, 0)})
		}
	}
	return entries
}

// checkedOutAt returns the entry that was current at a time, or the zero value. An entry of the same second may be
// later, so it counts only if there is none before it.
func checkedOutAt(reflog []reflogEntry, when time.Time) (current reflogEntry) {
	for _, entry := range reflog {
		if entry.time.Unix() <= when.Unix() {
			current = entry
		}
		if entry.time.Unix() < when.Unix() {
			break
		}
	}
	return current
}

// resolve returns the hash of each named object, or "" for one that the repository lacks. No name may have a line end.
func (r Repository) resolve(names []string) []string {
	hashes := make([]string, len(names))
	input := strings.NewReader(strings.Join(names, "\n") + "\n")
	output, _ := r.gitOutput(r.Root, input, "cat-file", "--batch-check=%(objectname)", "--buffer") // then all are missing
	for i, line := range strings.Split(output, "\n") {
		if i < len(names) && !strings.Contains(line, " ") {
			hashes[i] = line
		}
	}
	return hashes
}

// scanEdits reads each spawn's session once, and calls visit for each edit that the spawn saw, in order.
func (r *hostRunner) scanEdits(spawns []*pastSpawn, visit func(spawn *pastSpawn, path string, edit host.LoggedEdit)) {
	bySession := map[string][]*pastSpawn{}
	for _, spawn := range spawns {
		if spawn.Obstacle == "" {
			bySession[spawn.SessionLog] = append(bySession[spawn.SessionLog], spawn)
		}
	}
	sessions := slices.Collect(maps.Keys(bySession))
	usage.ScanEach(r.meter.disk.Fs, sessions, func(i int) logs.LineReader {
		return r.host.Trials.Replay.OpenEdits(func(edit host.LoggedEdit) {
			for _, spawn := range bySession[sessions[i]] {
				if path := spawn.sees(edit); path != "" {
					visit(spawn, path, edit)
				}
			}
		})
	})
}

// findEdits lists the files that each spawn's session had edited. Their content is read only for a trial.
func (r *hostRunner) findEdits(spawns []*pastSpawn) {
	r.scanEdits(spawns, func(spawn *pastSpawn, path string, _ host.LoggedEdit) {
		if !slices.Contains(spawn.edited, path) {
			spawn.edited = append(spawn.edited, path)
		}
	})
	for _, spawn := range spawns {
		isUnlogged := func(path string) bool { return !slices.Contains(spawn.edited, path) }
		isStatusUnknown := !spawn.since.IsZero()
		if spawn.SawDiff && (slices.ContainsFunc(spawn.Changed, isUnlogged) || isStatusUnknown && len(spawn.edited) == 0) {
			spawn.meet(host.LostDiff)
		}
	}
}

// findMissingFiles leaves out each spawn that read a file which its copy would lack.
func (r *hostRunner) findMissingFiles(spawns []*pastSpawn) {
	var names []string
	var readers []*pastSpawn
	for _, spawn := range spawns {
		for _, read := range spawn.Read {
			if path := spawn.relative(read); path == "" {
				spawn.meet(host.MissingFile)
			} else if spawn.Obstacle == "" && !slices.Contains(spawn.edited, path) {
				names = append(names, spawn.Commit+":"+path)
				readers = append(readers, spawn)
			}
		}
	}
	for i, hash := range r.repository.resolve(names) {
		if hash == "" {
			readers[i].meet(host.MissingFile)
		}
	}
}

// applyEdits writes the files that a spawn's session had edited into a copy.
func (r *hostRunner) applyEdits(root *os.Root, spawn *pastSpawn) (err error) {
	if len(spawn.edited) == 0 {
		return nil
	}
	contents := map[string]string{}
	r.scanEdits([]*pastSpawn{spawn}, func(_ *pastSpawn, path string, edit host.LoggedEdit) {
		contents[path] = edit.Content()
	})
	for path, content := range contents {
		err = errors.Join(err, root.MkdirAll(filepath.Dir(path), 0o700), root.WriteFile(path, []byte(content), 0o600))
	}
	return err
}
