// Package edit has the commands that change files: install, add, set, effort-sync, live, uninstall and undo.
package edit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/jsonedit"
	"gsd-install/resolver"
)

// An Edit is one change to a config file.
type Edit struct {
	Key resolver.KeyPath
	// Value is nil to remove the key.
	Value    json.RawMessage
	Personal bool
	// Force takes a name that no host has.
	Force  bool
	NoSync bool
}

// An Edited is what came of an Edit.
type Edited struct {
	Path, Before, After string
	Plan                generator.Plan
	// Changed says, for each edit, that it changed the file.
	Changed []bool
	// Remarks say where the value will not, or not yet, take effect.
	Remarks []string
}

// Config changes keys of one config file in one write, and then syncs the agents that they affect.
// The first edit's options hold for all.
func Config(ws *workspace.Workspace, edits []Edit, options workspace.WriteOptions) (Edited, error) {
	path, layer, err := fileToEdit(ws, edits[0].Personal)
	for _, edit := range edits {
		err = cmp.Or(err, checkNameExists(ws, edit))
	}
	if err != nil {
		return Edited{}, err
	}
	result := Edited{Path: path}
	if err := rewrite(ws, &result, edits, options.DryRun); err != nil {
		return result, err
	}
	*layer = resolver.File{Path: path, Data: []byte(result.After)}
	before := ws.Config
	if ws.Config, err = resolver.Load(ws.ConfigFiles); err != nil {
		return result, err
	}
	for _, warning := range ws.Config.Warnings {
		if !slices.Contains(before.Warnings, warning) {
			ws.Warn(warning)
		}
	}
	changes := make([]change, len(edits))
	for i, edit := range edits {
		changes[i] = change{ws: ws, Edit: edit, path: path, before: before}
	}
	if !edits[0].NoSync {
		if result.Plan, err = syncChanges(ws, changes, options); err != nil {
			err = fmt.Errorf("%s is changed, but the sync failed: %w", path, err)
		}
	}
	for _, change := range changes {
		result.Remarks = append(result.Remarks, change.remarks(result.Plan)...)
	}
	return result, err
}

func checkNameExists(ws *workspace.Workspace, edit Edit) error {
	if edit.Value == nil || edit.Force {
		return nil
	}
	if name, isSkills := edit.Key.Skill(); isSkills {
		_, err := agents.NamedSkills(ws, []string{name})
		return err
	}
	if name, isAgents := edit.Key.Agent(); isAgents {
		return agents.CheckExists(ws, name)
	}
	return nil
}

// fileToEdit gives the file, and its place among the config's inputs.
func fileToEdit(ws *workspace.Workspace, personal bool) (string, *resolver.File, error) {
	project := cmp.Or(ws.ConfigRoot, ws.Project)
	hasItsOwn := ws.Disk.Exists(workspace.ProjectConfigPath(project)) ||
		len(ws.TargetsWith(workspace.Local, nil, ws.HasAnyInstall)) > 0
	switch {
	case personal && (ws.Options.Global || ws.Options.Local || ws.ConfigFiles.Named):
		return "", nil, errors.New("--personal excludes --global, --local and --config; pass one")
	case ws.ConfigFiles.Named:
		return ws.ConfigFiles.Project.Path, &ws.ConfigFiles.Project, nil
	case (personal || ws.Options.Local) && project == "":
		return "", nil, fmt.Errorf("%s: the home folder is never a project; change to a project's folder", ws.Cwd)
	case personal:
		return filepath.Join(project, workspace.PersonalConfig), &ws.ConfigFiles.Personal, nil
	case ws.Options.Local || !ws.Options.Global && project != "" && hasItsOwn:
		return workspace.ProjectConfigPath(project), &ws.ConfigFiles.Project, nil
	case ws.HomeConfigPath() == "":
		return "", nil, fmt.Errorf(
			"%s is not set, so there is no home folder; pass --home or --local",
			workspace.HomeVariable(),
		)
	}
	return ws.HomeConfigPath(), &ws.ConfigFiles.Home, nil
}

func rewrite(ws *workspace.Workspace, result *Edited, edits []Edit, dryRun bool) error {
	apply := func(before string) (after string, err error) {
		after = before
		result.Changed = nil
		for _, edit := range edits {
			last := after
			if after, err = edit.applyTo(last); err != nil {
				return "", fmt.Errorf("%s: %w; nothing was changed", result.Path, err)
			}
			result.Changed = append(result.Changed, after != last)
		}
		result.Before = before
		result.After = after
		return after, nil
	}
	if _, err := apply(string(ws.ReadFile(result.Path))); err != nil || dryRun || result.After == result.Before {
		return err
	}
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

func (e Edit) applyTo(before string) (string, error) {
	if !utf8.ValidString(before) {
		return "", errors.New("is not UTF-8, so it cannot be edited in place; save it as UTF-8")
	}
	document, err := jsonedit.Parse(before)
	if err != nil {
		return "", err
	}
	document.IsSpelled = e.Key.IsSpelled
	if e.Value != nil {
		err = document.Set(e.Key.Names, e.Value)
	} else if !document.Unset(e.Key.Names) {
		return before, nil
	}
	if err == nil && len(document.String()) > resolver.MaxConfigBytes {
		err = errors.New("would grow past the limit of 4 MiB for a config file")
	}
	return document.String(), err
}

// keepOutOfGit lists a file in its repository's own exclude file, which is not committed.
func keepOutOfGit(ws *workspace.Workspace, path string) error {
	repository, found := host.FindRepository(filepath.Dir(path), ws.ReadFile)
	if !found || !ws.Disk.Exists(filepath.Join(repository.GitDir, "HEAD")) {
		return nil
	}
	// Unanchored, the line holds for a project at any depth, and in every worktree.
	const line = "**/" + workspace.PersonalConfig
	excludeFile := filepath.Join(repository.GitDir, "info", "exclude")
	_, err := ws.Disk.Rewrite(excludeFile, func(before string) (string, error) {
		switch {
		case slices.Contains(strings.Fields(before), line):
			return before, nil
		case before != "" && !strings.HasSuffix(before, "\n"):
			before += "\n"
		}
		return before + line + "\n", nil
	})
	return err
}
