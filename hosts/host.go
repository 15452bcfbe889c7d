// Package hosts knows each coding agent program: its folders, its effort ladder,
// its file format and how to start it. It writes only what a host acts on; what
// cannot be carried over becomes a note. It does no I/O.
package hosts

import (
	"fmt"
	"path/filepath"
	"slices"

	"gsd-install/resolver"
	"gsd-install/templates"
)

// All gives every host. To add one, write its file and list it here.
func All() []*Host {
	return []*Host{
		claude(),
		codex(),
		copilot(),
		opencode(),
	}
}

// A Host describes one program that runs agents.
type Host struct {
	ID       resolver.Runtime
	Title    string
	Program  string // its command's name
	Default  bool   // installed when the user names no host and has none
	LocalDir string // within a project
	Suffix   string // of its agent files

	// The fields that config keys drive. FastKey is empty where fast mode does not work per agent.
	EffortKey, FastKey, PromptKey string
	// How queries name the effort parameter and the way it travels.
	Param, Propagation string
	// GlobalWins says that the user's agent hides a project's of the same name, not the reverse.
	GlobalWins bool

	Probe Probe
	// Launch gives the arguments and the stdin that run an agent. It is nil if run cannot start this host.
	Launch func(Call) (args []string, stdin string)
	// OverrideVar names a variable that beats both an agent's file and the effort argument.
	OverrideVar string

	globalDir string // within the home folder
	movers    []mover
	format    format
	render    func(templates.Template, Setup) (content Text, notes []string)
	argv      func(resolver.Effort) []string
	overrides func(Surroundings) []string

	// ladder gives the levels that the host accepts beside a model, which may be "". Nil is any level.
	ladder func(resolver.Model) resolver.Ladder
	// sends gives the levels that really reach a model, if that is not all that the host accepts.
	sends    func(resolver.Model) (levels resolver.Ladder, limited bool)
	suits    func(resolver.Model) bool
	fastMode func(resolver.Model) bool
	// needsPin says that an effort can be written only beside a model.
	needsPin bool
	// ownTemplates says that templates are this host's own format, so their model applies.
	ownTemplates bool
}

// A mover is a variable that moves a host's global folder to itself, or to a folder within.
type mover struct{ variable, within string }

// IDs gives the name of every host.
func IDs() []resolver.Runtime {
	var ids []resolver.Runtime
	for _, h := range All() {
		ids = append(ids, h.ID)
	}
	return ids
}

// Find gives the host with this name, in any letter case.
func Find(name string) (*Host, error) {
	id, err := resolver.ParseWord(name, IDs())
	if err != nil {
		return nil, fmt.Errorf("unknown host: %w", err)
	}
	return ForRuntime(id), nil
}

// ForRuntime describes any runtime that a query can name. One that is no host
// has no files, and an unknown one has no ladder and no parameter either.
func ForRuntime(id resolver.Runtime) *Host {
	all := All()
	if i := slices.IndexFunc(all, func(h *Host) bool { return h.ID == id }); i >= 0 {
		return all[i]
	}
	h := &Host{ID: id, Title: string(id)}
	if id == resolver.API {
		h.Title, h.Param, h.Propagation, h.ladder = "the API", claude().Param, "api", claude().ladder
		h.fastMode = func(resolver.Model) bool { return true }
	}
	return h
}

// HasFiles says that agents can be installed for the runtime.
func (h *Host) HasFiles() bool { return h.format != nil }

// GlobalDir gives the host's folder for the user.
func (h *Host) GlobalDir(home string, getenv func(string) string) string {
	for _, m := range h.movers {
		if dir := getenv(m.variable); dir != "" {
			return filepath.Join(dir, m.within)
		}
	}
	return filepath.Join(home, filepath.FromSlash(h.globalDir))
}

// DirVars gives the variables that move the global folder. The first names the folder itself.
func (h *Host) DirVars() []string {
	var names []string
	for _, m := range h.movers {
		names = append(names, m.variable)
	}
	return names
}

// HasArgv says that the runtime takes an effort on its command line.
func (h *Host) HasArgv() bool { return h.argv != nil }

// Argv gives the arguments that pass a level on the command line: none for Inherit.
func (h *Host) Argv(level resolver.Effort) []string {
	if h.argv == nil || level == resolver.Inherit {
		return []string{}
	}
	return h.argv(level)
}

func flag(name string) func(resolver.Effort) []string {
	return func(level resolver.Effort) []string { return []string{name, string(level)} }
}

// A Call is one non-interactive run of an installed agent.
type Call struct {
	Agent  File
	Effort resolver.Effort // already fitted to the host
	Model  resolver.Model  // empty leaves it to the host
	Prompt string
	Extra  []string // the user's own arguments for the host
}

// Surroundings are what, outside an agent's file, can defeat the effort in it.
type Surroundings struct {
	GlobalDir string
	Project   string // empty outside a project
	Local     bool   // the agents in question are the project's
	Getenv    func(string) string
	ReadFile  func(path string) []byte // nil for a file that cannot be read
}

// Overrides warns of each setting of the user's that defeats an installed effort.
func (h *Host) Overrides(s Surroundings) []string {
	if h.overrides == nil {
		return nil
	}
	return h.overrides(s)
}
