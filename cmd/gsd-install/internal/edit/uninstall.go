package edit

import (
	"errors"
	"slices"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/resolver"
)

// Uninstall returns the job that takes back everything that we wrote in one scope. fallsBack reports whether the job
// removes the global install only because the project has none, which the user may not expect.
func Uninstall(ws *workspace.Workspace, force bool) (job generator.Job, fallsBack bool, err error) {
	scope := ws.Scope(ws.HasOurManifestOrSpare)
	targets, err := ws.Targets(scope, ws.HasAnyManifest)
	if scope == workspace.Global {
		couldMeanProject := len(ws.Scopes()) > 1 && ws.IsInAProject()
		fallsBack = couldMeanProject && slices.ContainsFunc(targets, ws.HasOurManifest)
		targets = append(targets, ws.MovedGSDCoreInstalls()...)
	}
	return generator.Uninstall(ws.Disk, targets, force).KeepGoing(), fallsBack, err
}

// Purge removes the history and the git cache. It returns those of the two folders that existed, and the config files,
// which it never removes.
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
	_ = ws.EndStep() // an error does not matter, since the step is about to be removed
	return removed, configs, errors.Join(steps.Purge(), ws.Disk.Fs.RemoveAll(ws.CacheDir()))
}
