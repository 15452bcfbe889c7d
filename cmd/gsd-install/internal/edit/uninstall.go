package edit

import (
	"errors"
	"slices"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/inventory"
	"gsd-install/resolver"
)

// Uninstall gives the job, and says whether it removes a global install only because this project has none.
func Uninstall(ws *workspace.Workspace, force bool) (job generator.Job, fallsBack bool, err error) {
	scope := ws.Scope(ws.HasAnythingOfOurs)
	targets, err := ws.Targets(
		scope,
		func(t inventory.Target) bool { return ws.HasAnythingOfOurs(t) || ws.HasAnyManifest(t) },
	)
	fallsBack = scope == workspace.Global && len(ws.Scopes()) > 1 && ws.IsInAProject() &&
		slices.ContainsFunc(targets, ws.HasOurManifest)
	if scope == workspace.Global {
		targets = append(targets, ws.MovedGSDCoreInstalls()...)
	}
	return generator.Uninstall(ws.Disk, targets, force).KeepGoing(), fallsBack, err
}

// Purge removes the history and the cache, and gives their folders and the config files that stay.
func Purge(ws *workspace.Workspace, options workspace.WriteOptions) (removed, configs []string, err error) {
	steps, exists := ws.History()
	for _, dir := range []string{steps.Dir, ws.CacheDir()} {
		if exists && ws.Disk.IsDir(dir) {
			removed = append(removed, dir)
		}
	}
	for _, file := range []resolver.File{ws.ConfigFiles.Home, ws.ConfigFiles.Project, ws.ConfigFiles.Personal} {
		if file.Data != nil {
			configs = append(configs, file.Path)
		}
	}
	if options.DryRun || !exists {
		return removed, configs, nil
	}
	_ = ws.EndStep() // the step is removed with the rest
	return removed, configs, errors.Join(steps.Purge(), ws.Disk.Fs.RemoveAll(ws.CacheDir()))
}
