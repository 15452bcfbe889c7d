package tune

import (
	"slices"
	"time"

	"gsd-install/cmd/gsd-install/internal/usage"
	"gsd-install/cmd/gsd-install/internal/usage/prices"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
)

// This file tells `usage` when to name tune.

// PaybackDays returns how long a suggested model would take to save what testing it costs, at the pace in the logs. It
// reports whether that is within a month.
func PaybackDays(s usage.Suggestion, book *prices.Book) (days float64, isSoon bool) {
	h := hosts.ForRuntime(s.Host)
	if s.Model == "" || h.Trials == nil || s.Spawns < fewestSpawns {
		return 0, false
	}
	pair := (2*s.Cost - *s.Saving) / float64(s.Spawns)
	if h.Trials.Replay != nil {
		pair += 2 * costOfJudgment(book, h.Models.WithoutAlias(h.Trials.Replay.StrongestModel))
	}
	days = MinPairs * pair / (*s.Saving / s.Days)
	return days, days <= 30
}

// CanReplay reports whether tune would find enough of an agent's tasks in the logs of this repository. To be quick, it
// gives up on an agent whose first few dozen spawns are of no use.
func CanReplay(ws *workspace.Workspace, spender usage.Spender, now time.Time) bool {
	const logsAtOnce, mostSpawns = 16, 50
	h := hosts.ForRuntime(spender.Host)
	found, isInRepository := host.FindRepository(ws.Cwd, ws.ReadFile)
	if !isInRepository || h.Trials == nil || h.Trials.Replay == nil {
		return false
	}
	global, _ := ws.Target(h, workspace.Global) // this fails only with no home folder, and so no logs
	r := &hostRunner{
		copies: &copies{repository: Repository{Root: found.Root, Environ: ws.Environ}},
		host:   h,
		model:  host.Trial{HasSandbox: whyNoSandbox(ws, h) == ""},
		meter:  &costMeter{disk: ws.Disk, logs: usage.SourceOf(ws, global)},
	}
	since, treeOf := now.AddDate(0, 0, -DefaultDays), treeFinder(ws, found)
	usable, seen := map[string]bool{}, 0
	for paths := range slices.Chunk(usage.LogPaths(ws.Disk.Fs, r.meter.logs, since), logsAtOnce) {
		spawns, _ := r.readSpawns(ws, paths, spender.Agent, since, treeOf)
		for _, spawn := range spawns {
			if seen++; spawn.Obstacle == "" {
				usable[spawn.name()] = true
			}
		}
		if len(usable) >= fewestSpawns || seen >= mostSpawns {
			break
		}
	}
	return len(usable) >= fewestSpawns
}
