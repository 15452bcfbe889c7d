// Package edit has the commands that change files: install, add, set, effort-sync, live, uninstall and undo.
package edit

import (
	"encoding/json"
	"fmt"
	"slices"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// An Edit is one change to a config file.
type Edit struct {
	Key resolver.KeyPath
	// Value is the new value, or nil to remove the key.
	Value json.RawMessage
	// Personal makes the change in the project's personal config, which is not committed.
	Personal bool
	// FollowsAgents sends the change to the home config, unless a flag chooses, if it names only agents that are
	// hand-written in the home folder.
	FollowsAgents bool
	// Force allows a key that names an agent or a skill that no host has.
	Force bool
	// NoSync changes only the config, and no agent's file.
	NoSync bool
}

// A ConfigResult is the result of Config.
type ConfigResult struct {
	// Path is the config file, and Before and After are its content without and with the edits.
	Path, Before, After string
	// Plan is the sync of the affected agents.
	Plan generator.Plan
	// Changed reports, for each edit in order, whether it changed the file.
	Changed []bool
	// Remarks tell the user where the value will not take effect, or not yet.
	Remarks []string
	// NeedLive lists the hosts on which live is off, and is the only way for the value to take effect.
	NeedLive []*host.Host
}

// Config applies the edits to one config file in a single write, replaces the workspace's config, and then syncs the
// agents that are affected. There must be at least one edit, and all must name the same agents. The Personal and NoSync
// fields of the first edit choose the file and whether to sync.
func Config(ws *workspace.Workspace, edits []Edit, options workspace.WriteOptions) (ConfigResult, error) {
	path, layer, err := fileToEdit(ws, edits)
	if err != nil {
		return ConfigResult{}, err
	}
	for _, edit := range edits {
		if err := checkNameExists(ws, edit); err != nil {
			return ConfigResult{}, err
		}
	}
	result := ConfigResult{Path: path}
	if err := writeEdits(ws, &result, edits, options.DryRun); err != nil {
		return result, err
	}
	*layer = resolver.File{Path: path, Data: []byte(result.After)}
	oldConfig := ws.Config
	ws.Config, err = resolver.Load(ws.ConfigFiles)
	if err != nil {
		return result, err
	}
	for _, warning := range ws.Config.Warnings {
		if !slices.Contains(oldConfig.Warnings, warning) {
			ws.Warn(warning)
		}
	}
	changes := make([]change, len(edits))
	for i, edit := range edits {
		changes[i] = change{ws: ws, Edit: edit, path: path, oldConfig: oldConfig}
	}
	if !edits[0].NoSync {
		result.Plan, err = syncChanges(ws, changes, options)
		if err != nil {
			err = fmt.Errorf("%s is changed, but the sync failed: %w", path, err)
		}
	}
	for _, c := range changes {
		result.Remarks = append(result.Remarks, c.remarks(result.Plan)...)
	}
	result.NeedLive = hostsThatNeedLive(changes)
	return result, err
}

// checkNameExists returns an error if the edit sets a value for an agent or a skill that no host has.
func checkNameExists(ws *workspace.Workspace, edit Edit) error {
	if edit.Value == nil || edit.Force {
		return nil
	}
	if name, isSkillKey := edit.Key.Skill(); isSkillKey {
		_, err := agents.NamedSkills(ws, []string{name})
		return err
	}
	if name, isAgentKey := edit.Key.Agent(); isAgentKey {
		return agents.CheckExists(ws, name)
	}
	return nil
}
