package edit

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/git"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/jsonedit"
	"gsd-install/resolver"
)

// fileToEdit returns the path of the config file that an edit goes to, and the field of ws.ConfigFiles for that file.
// Unless a flag chooses, that is the project's file if the project has a config or an install, and the home file
// otherwise. See also Edit.FollowsAgents.
func fileToEdit(ws *workspace.Workspace, edits []Edit) (string, *resolver.File, error) {
	personal := edits[0].Personal
	project := cmp.Or(ws.ConfigRoot, ws.Project)
	// --config-dir may name a global folder, whose install is not the project's.
	isProjectsInstall := func(target inventory.Target) bool {
		usual, _ := ws.UsualTarget(target.Host, workspace.Local)
		return ws.HasAnyInstall(target) && ws.Disk.IsSameFile(target.Dir, usual.Dir)
	}
	hasInstall := len(ws.TargetsWith(workspace.Local, nil, isProjectsInstall)) > 0
	hasConfigOrInstall := hasInstall || ws.Disk.Exists(workspace.ProjectConfigPath(project))
	defaultsToProject := project != "" && hasConfigOrInstall
	isSavers := edits[0].Key.Drives() == resolver.DrivesSaver
	switch {
	case isSavers && edits[0].Value != nil && (ws.Options.Local || ws.ConfigFiles.IsProjectExplicit):
		return "", nil, fmt.Errorf("%s: the quota is yours, so a project's config cannot set this; "+
			"leave out --local and --config", edits[0].Key)
	case personal && (ws.Options.Global || ws.Options.Local || ws.ConfigFiles.IsProjectExplicit):
		return "", nil, errors.New("--personal excludes --global, --local and --config; pass one")
	case ws.ConfigFiles.IsProjectExplicit:
		return ws.ConfigFiles.Project.Path, &ws.ConfigFiles.Project, nil
	case (personal || ws.Options.Local) && project == "":
		return "", nil, fmt.Errorf("%s: the home folder is never a project; change to a project's folder", ws.Cwd)
	case personal && ws.ConfigFiles.IsPersonalTracked && edits[0].Value != nil:
		return "", nil, fmt.Errorf("%s: is tracked by git, so what you keep in it would be committed; "+
			"take it out with `git rm --cached`, or pass --local", ws.ConfigFiles.Personal.Path)
	case personal:
		return filepath.Join(project, workspace.PersonalConfig), &ws.ConfigFiles.Personal, nil
	case ws.Options.Local, defaultsToProject && !ws.Options.Global && !isSavers && !belongsInHome(ws, edits):
		return workspace.ProjectConfigPath(project), &ws.ConfigFiles.Project, nil
	case ws.HomeConfigPath() == "":
		return "", nil, fmt.Errorf(
			"%s is not set, so there is no home folder; pass --home or --local",
			workspace.HomeVariable(),
		)
	}
	return ws.HomeConfigPath(), &ws.ConfigFiles.Home, nil
}

// belongsInHome reports whether the edits follow their agents, and name only agents that are hand-written in the home
// folder. Removing keys that only the project has does not belong there.
func belongsInHome(ws *workspace.Workspace, edits []Edit) bool {
	name, isAgentKey := edits[0].Key.Agent()
	if !edits[0].FollowsAgents || !isAgentKey || ws.HomeConfigPath() == "" {
		return false
	}
	isInHome := false
	for _, h := range ws.Hosts() {
		for _, agent := range ws.Snapshot(h).AllNamesOnly() {
			if !agents.MatchesKey(agent.Spec, name) {
				continue
			}
			if agent.Origin != inventory.HandWritten || agent.Target.IsLocal() {
				return false
			}
			isInHome = true
		}
	}
	hasKeyIn := func(file resolver.File) bool {
		return slices.ContainsFunc(edits, func(edit Edit) bool { return ws.Config.SourceIn(file.Path, edit.Key).IsSet() })
	}
	removesFromProject := edits[0].Value == nil && !hasKeyIn(ws.ConfigFiles.Home) && hasKeyIn(ws.ConfigFiles.Project)
	return isInHome && !removesFromProject
}

// writeEdits applies the edits to the file at result.Path, and fills in Before, After and Changed. It tries them on a
// copy first, so that an edit that fails or changes nothing creates no folder. It then applies them again under the
// folder's lock, in case the file has changed meanwhile.
func writeEdits(ws *workspace.Workspace, result *ConfigResult, edits []Edit, dryRun bool) error {
	apply := func(before string) (after string, err error) {
		after = before
		result.Changed = nil
		for _, edit := range edits {
			last := after
			after, err = edit.applyTo(last)
			if err != nil {
				return "", fmt.Errorf("%s: %w; nothing was changed", result.Path, err)
			}
			result.Changed = append(result.Changed, after != last)
		}
		result.Before = before
		result.After = after
		return after, nil
	}
	if _, err := apply(string(ws.ReadFile(result.Path))); err != nil {
		return err
	}
	if result.After == result.Before {
		return nil
	}
	ws.AnnounceChange(int64(len(result.Before)))
	if dryRun {
		return nil
	}
	// Ask the link guard now, so that a refused write does not change git's exclude file either.
	if err := store.Allow(ws.Disk, result.Path); err != nil {
		return err
	}
	if edits[0].Personal {
		if err := keepOutOfGit(ws, result.Path); err != nil {
			return err
		}
	}
	lost, err := ws.Disk.Rewrite(result.Path, apply)
	if len(lost) > 0 {
		ws.Warn(result.Path + ": was written anew, without " + strings.Join(lost, ", and "))
	}
	return err
}

// applyTo returns the text of a config file with the edit made, and every other byte kept.
func (e Edit) applyTo(before string) (string, error) {
	if !utf8.ValidString(before) {
		return "", errors.New("is not UTF-8, so it cannot be edited in place; save it as UTF-8")
	}
	document, err := jsonedit.Parse(before)
	if err != nil {
		return "", err
	}
	document.MatchKey = e.Key.MatchesName
	if e.Value == nil {
		wasSet := document.Unset(e.Key.Names)
		if !wasSet {
			return before, nil
		}
	} else if err := document.Set(e.Key.Names, e.Value); err != nil {
		return "", err
	}
	after := document.String()
	if len(after) > resolver.MaxConfigBytes {
		return "", errors.New("would grow past the limit of 4 MiB for a config file")
	}
	return after, nil
}

// keepOutOfGit makes git ignore the personal config at path. It uses the repository's info/exclude file, which unlike
// .gitignore is not committed. Outside a repository it does nothing.
func keepOutOfGit(ws *workspace.Workspace, path string) error {
	repository, found := host.FindRepository(filepath.Dir(path), ws.ReadFile)
	if !found || !ws.Disk.Exists(filepath.Join(repository.GitDir, "HEAD")) {
		return nil
	}
	// The leading ** makes the line match a project at any depth, and in every worktree.
	const line = "**/" + workspace.PersonalConfig
	excludeFile := filepath.Join(repository.GitDir, "info", "exclude")
	_, err := ws.Disk.Rewrite(excludeFile, func(before string) (string, error) {
		if slices.Contains(strings.Fields(before), line) {
			return before, nil
		}
		if before != "" && !strings.HasSuffix(before, "\n") {
			before += "\n"
		}
		return before + line + "\n", nil
	})
	if err != nil || ws.ConfigFiles.IsPersonalTracked {
		return err
	}
	// A project's .gitignore beats the exclude file, and a link may lead to a file of another name.
	place, _ := store.Follow(ws.Disk, path)
	if ignored, err := git.Ignored(repository, ws.Environ, place); err == nil && len(ignored) == 0 {
		return fmt.Errorf(
			"%s: would be committed, because git does not ignore it; see `git check-ignore -v` for the rule",
			place,
		)
	}
	return nil
}
