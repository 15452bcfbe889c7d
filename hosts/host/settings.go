package host

import (
	"encoding/json"

	"github.com/tailscale/hujson"

	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// Surroundings are what, outside an agent's file, can defeat the effort in it.
type Surroundings struct {
	GlobalDir string
	Project   string // empty outside a project
	Local     bool   // the agents in question are the project's
	Getenv    func(string) string
	ReadFile  func(path string) []byte // nil for a file that cannot be read
	// RealProject is Project with its links resolved, where that differs.
	RealProject string
	// ManagedFiles are the settings that an administrator has put on this machine, the strongest last.
	ManagedFiles []string

	// Home is the user's home folder. Upward has the folder that the host starts in and those above it, short of Home.
	Home   string
	Upward []string
	// Names lists a folder in order, and gives nil for one that is not there.
	Names func(dir string) []string
}

// Settings are what a host's own settings and variables say about agents.
type Settings struct {
	// Warnings name what defeats an effort in general.
	Warnings []string
	// Distrust says why the host loads none of the project's agents, if it loads none.
	Distrust string
	Plugins  []Plugin
	// ExtensionsOff says why the host loads no extension, if it loads none.
	ExtensionsOff string

	// Layers are the places that the host takes agents from, the strongest first.
	Layers []Layer
	Rules  Rules
	// Fallback gives what an agent with no effort runs at. By default that is the session's level.
	Fallback func(spawn Spawn) Fallback
	// BlocksModel is for a host whose Rules also give a name its meaning. By default any change of the model is a bar.
	BlocksModel func(spawn Spawn) resolver.Source
	// Skills finds the skills and commands, the winner of a name first. It is nil for a host on which they have no effort.
	Skills func() []Skill
	// Disabled has the setting that turns each agent off, by its name.
	Disabled map[string]resolver.Source
	// Distrusts says why the host waits for the user's word on one agent of a project, or gives "". It may be nil.
	Distrusts func(name, path string) string

	host *Host
}

// A Plugin is one that is installed and enabled.
type Plugin struct {
	Name  string
	Dir   string
	Local bool // it is installed for this project alone
	// Agents has the files and folders, within Dir, that hold its agents.
	Agents []string
	// KeepsNames says that its agents' names do not start with its own.
	KeepsNames bool
	// ByFileName says that its agents go by their files' names, and that subfolders are not searched.
	ByFileName bool
}

// A Spawn is an agent as the host is about to start it.
type Spawn struct {
	Name    string
	Local   bool
	BuiltIn bool
	Model   resolver.Model  // empty for the session's
	Effort  resolver.Effort // empty for the session's
	// SessionModel is the one that the session runs on, where the host has told us.
	SessionModel resolver.Model
	// Option is the agent's File.Option.
	Option resolver.Effort
	// IsInline says that it is a skill in its caller's turn, which no setting for subagents reaches.
	IsInline bool
	// IsSkill holds for a forked skill too.
	IsSkill bool
	// Live says that our extension, not the agent's file, gave the effort.
	Live bool
}

// Rules are how one host's settings change a spawn. A result that is unset changes nothing.
type Rules interface {
	Model(spawn Spawn) resolver.Sourced[resolver.Model]
	Effort(spawn Spawn) resolver.Sourced[resolver.Effort]
}

// NoRules change nothing.
type NoRules struct{}

// Model is Rules'.
func (NoRules) Model(Spawn) (unset resolver.Sourced[resolver.Model]) { return unset }

// Effort is Rules'.
func (NoRules) Effort(Spawn) (unset resolver.Sourced[resolver.Effort]) { return unset }

// Settings reads the host's settings. A file that the host itself could not read is ignored.
func (h *Host) Settings(s Surroundings) Settings {
	settings := Settings{Rules: NoRules{}}
	if h.ReadSettings != nil {
		settings = h.ReadSettings(s)
	}
	settings.host = h
	return settings
}

// Overrides warns of each setting of the user's that defeats an installed effort.
func (h *Host) Overrides(s Surroundings) []string {
	settings := h.Settings(s)
	if s.Local && settings.Distrust != "" {
		return append(settings.Warnings, settings.Distrust)
	}
	return settings.Warnings
}

// Setting gives a value that a key in a file has set.
func Setting[T any](value T, key, file string) resolver.Sourced[T] {
	return resolver.Sourced[T]{Value: value, Source: resolver.Source{Key: key, File: file}}
}

// DecodeSettings reads JSON that may have comments. What has the wrong type is left at zero.
func DecodeSettings[T any](content []byte) (settings T) {
	if text.AnyJSON().Check(string(content)) != nil {
		return settings
	}
	standard, err := hujson.Standardize([]byte(text.TrimBOM(string(content)) + "\n"))
	if err == nil {
		_ = json.Unmarshal(standard, &settings) // it goes on past a wrong type
	}
	return settings
}

// An EffortList is the list in a host's settings that carries the efforts.
type EffortList interface {
	// Items gives the list's items that set one agent's level.
	Items(name string, level resolver.Effort) []json.RawMessage
	// Levels gives each agent's level under the list.
	Levels(items []json.RawMessage) map[string]resolver.Effort
}

// SettingsItems gives what to add to the Carrier's list for one agent: nothing for no level, or on another Channel.
func (h *Host) SettingsItems(name string, level resolver.Effort) []json.RawMessage {
	if h.EffortList != nil && level != "" {
		return h.EffortList.Items(name, level)
	}
	return nil
}

// SettingsLevels reads the Carrier's list.
func (h *Host) SettingsLevels(items []json.RawMessage) map[string]resolver.Effort {
	if h.EffortList != nil {
		return h.EffortList.Levels(items)
	}
	return nil
}
