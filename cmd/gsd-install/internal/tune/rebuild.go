package tune

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/usage"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
)

// This file works out the files as a logged spawn saw them: those of its commit, with its session's edits since.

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
		isUnlogged := func(path string) bool { return !slices.Contains(spawn.edited, spawn.relative(path)) }
		wasRead := func(changed string) bool {
			isSame := func(read string) bool { return spawn.relative(read) == spawn.relative(changed) }
			return isUnlogged(changed) && slices.ContainsFunc(spawn.Read, isSame)
		}
		isStatusUnknown := !spawn.since.IsZero()
		lacksIndex := spawn.SawIndex && (isStatusUnknown || spawn.HasPartlyStaged)
		lacksDiff := lacksIndex || slices.ContainsFunc(spawn.Changed, isUnlogged) || isStatusUnknown && len(spawn.edited) == 0
		if spawn.SawDiff && lacksDiff || slices.ContainsFunc(spawn.Changed, wasRead) {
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

// rebuild gives a copy the branches, the edits and the index that a spawn saw.
func (r *hostRunner) rebuild(root *os.Root, spawn *pastSpawn) error {
	err := r.addBranches(root.Name(), spawn)
	if len(spawn.edited) == 0 {
		return err
	}
	r.scanEdits([]*pastSpawn{spawn}, func(_ *pastSpawn, path string, edit host.LoggedEdit) {
		before, _ := root.ReadFile(path) // a new file has no content yet
		after := []byte(edit.Apply(string(before)))
		err = errors.Join(err, root.MkdirAll(filepath.Dir(path), 0o700), root.WriteFile(path, after, 0o600))
	})
	var staged []string
	for _, path := range spawn.Staged {
		if slices.Contains(spawn.edited, spawn.relative(path)) {
			staged = append(staged, spawn.relative(path)+"\x00")
		}
	}
	if len(staged) > 0 && err == nil {
		paths := strings.NewReader(strings.Join(staged, ""))
		_, err = r.repository.gitOutput(root.Name(), paths, "update-index", "--add", "-z", "--stdin")
	}
	return err
}
