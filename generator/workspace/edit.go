package workspace

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"gsd-install/generator"
	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/hosts/jsonedit"
	"gsd-install/resolver"
	"gsd-install/resolver/glob"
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

// Edit changes one key of a config file, and then syncs.
func (w *Workspace) Edit(edit Edit, manner Manner) (Edited, error) {
	return w.EditAll([]Edit{edit}, manner)
}

// EditAll is Edit for several keys, in one write and one sync. The first edit's options hold for all.
func (w *Workspace) EditAll(edits []Edit, manner Manner) (Edited, error) {
	path, layer, err := w.fileToEdit(edits[0].Personal)
	for _, edit := range edits {
		err = cmp.Or(err, w.checkNameExists(edit))
	}
	if err != nil {
		return Edited{}, err
	}
	result := Edited{Path: path}
	if err := w.rewrite(&result, edits, manner.DryRun); err != nil {
		return result, err
	}
	*layer = resolver.File{Path: path, Data: []byte(result.After)}
	before := w.Config
	if w.Config, err = resolver.Load(w.inputs); err != nil {
		return result, err
	}
	for _, warning := range w.Config.Warnings {
		if !slices.Contains(before.Warnings, warning) {
			w.warn(warning)
		}
	}
	changes := make([]change, len(edits))
	for i, edit := range edits {
		changes[i] = change{Workspace: w, Edit: edit, path: path, before: before}
	}
	if !edits[0].NoSync {
		if result.Plan, err = w.syncChanges(changes, manner); err != nil {
			err = fmt.Errorf("%s is changed, but the sync failed: %w", path, err)
		}
	}
	for _, change := range changes {
		result.Remarks = append(result.Remarks, change.remarks(result.Plan)...)
	}
	return result, err
}

func (w *Workspace) checkNameExists(edit Edit) error {
	if edit.Value == nil || edit.Force {
		return nil
	}
	if name, isSkills := edit.Key.Skill(); isSkills {
		_, err := w.NamedSkills([]string{name})
		return err
	}
	if name, isAgents := edit.Key.Agent(); isAgents {
		return w.checkAgentExists(name)
	}
	return nil
}

// fileToEdit gives the file, and its place among the config's inputs.
func (w *Workspace) fileToEdit(personal bool) (string, *resolver.File, error) {
	project := cmp.Or(w.planned, w.Project)
	hasItsOwn := w.Disk.Exists(projectConfigPath(project)) || len(w.targetsWith(Local, nil, w.hasAnyInstall)) > 0
	switch {
	case personal && (w.options.Global || w.options.Local || w.inputs.Named):
		return "", nil, errors.New("--personal excludes --global, --local and --config; pass one")
	case w.inputs.Named:
		return w.inputs.Project.Path, &w.inputs.Project, nil
	case (personal || w.options.Local) && project == "":
		return "", nil, fmt.Errorf("%s: the home folder is never a project; change to a project's folder", w.Cwd)
	case personal:
		return filepath.Join(project, personalConfig), &w.inputs.Personal, nil
	case w.options.Local || !w.options.Global && project != "" && hasItsOwn:
		return projectConfigPath(project), &w.inputs.Project, nil
	case w.homeConfigPath() == "":
		return "", nil, fmt.Errorf("%s is not set, so there is no home folder; pass --home or --local", homeVariable())
	}
	return w.homeConfigPath(), &w.inputs.Home, nil
}

func (w *Workspace) checkAgentExists(name string) error {
	if !glob.Valid(name) {
		return fmt.Errorf("%q is not a valid glob; close its [ or escape it as \\[", name)
	}
	names := resolver.CatalogNames()
	if slices.ContainsFunc(names, func(known string) bool { return glob.FitsName(name, known) }) {
		return nil
	}
	for _, host := range w.hostsToSearch() {
		for _, agent := range w.snapshot(host).Names() {
			if isMeant(agent.Agent, name) {
				return nil
			}
			names = append(names, agent.Agent.Name)
		}
	}
	hint := cmp.Or(resolver.Suggest(name, names), "; see `"+w.Advice("list")+"`, or pass --force to set it anyway")
	return cmp.Or(w.nearMiss(name, w.hostsToSearch()), fmt.Errorf("no host has an agent %q%s", name, hint))
}

// hostsToSearch gives the hosts that are here, or the default ones on a machine that has none yet.
func (w *Workspace) hostsToSearch() []*hosts.Host {
	if present := w.presentHosts(); len(present) > 0 {
		return present
	}
	return slices.DeleteFunc(hosts.All(), func(host *hosts.Host) bool { return !host.Default })
}

func isMeant(agent resolver.Agent, key string) bool { return agent.Name == key || agent.Matches(key) }

func (w *Workspace) rewrite(result *Edited, edits []Edit, dryRun bool) error {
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
	if _, err := apply(string(w.readFile(result.Path))); err != nil || dryRun || result.After == result.Before {
		return err
	}
	if err := store.Allow(w.Disk, result.Path); err != nil {
		return err
	}
	if edits[0].Personal {
		if err := w.keepOutOfGit(result.Path); err != nil {
			return err
		}
	}
	lost, err := w.Disk.Rewrite(result.Path, apply)
	if len(lost) > 0 {
		w.warn(result.Path + ": was written anew, without " + strings.Join(lost, ", and "))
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
func (w *Workspace) keepOutOfGit(path string) error {
	repository, found := hosts.FindRepository(filepath.Dir(path), w.readFile)
	if !found || !w.Disk.Exists(filepath.Join(repository.GitDir, "HEAD")) {
		return nil
	}
	// Unanchored, the line holds for a project at any depth, and in every worktree.
	const line = "**/" + personalConfig
	excludeFile := filepath.Join(repository.GitDir, "info", "exclude")
	_, err := w.Disk.Rewrite(excludeFile, func(before string) (string, error) {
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
