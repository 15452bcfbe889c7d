// Package workspace finds the home folder, the project, the config and each host's folders, and guards every write
// against links that lead out of a project. The features are built on it. It collects warnings, and never prints.
package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// An Environment is everything that a workspace knows of the process that it runs in.
type Environment struct {
	Disk store.Disk
	// Environ is the environment variables, in the form of os.Environ.
	Environ []string
	// Dir is the absolute path of the process's working folder.
	Dir string
}

// Getenv returns the value of a variable, or "" if it is not set. If the name occurs twice, the later value wins.
func (e Environment) Getenv(name string) string {
	for _, pair := range slices.Backward(e.Environ) {
		key, value, _ := strings.Cut(pair, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// HomeVariable returns the name of the variable that holds the user's home folder on this system.
func HomeVariable() string {
	if runtime.GOOS == "windows" {
		return "USERPROFILE"
	}
	return "HOME"
}

// Options are the flags that say where things are. A field has its zero value if the user did not pass the flag.
type Options struct {
	// Cwd and Home replace the working folder and the home folder.
	Cwd, Home string
	// Config names one config file, which is read instead of the usual three.
	Config string
	// ProjectDir names the project, so that it is not searched for.
	ProjectDir string
	// ConfigDir replaces a host's folder, such as ~/.claude.
	ConfigDir string
	// Global and Local limit a command to one scope. At most one may be set.
	Global, Local bool
	// Hosts limits a command to these hosts.
	Hosts []*host.Host
	// ConfigDirIsForRuntime makes ConfigDir the folder of the runtime that the config names, as in gsd-core's commands.
	// Otherwise Hosts must name the one host that ConfigDir belongs to.
	ConfigDirIsForRuntime bool
	// FollowLinks allows a link or a manifest that came with the project to lead out of it.
	FollowLinks bool
	// HostArgs are the arguments of the host whose extension has started this command.
	HostArgs []string
}

// A Workspace is the folders and the config that one command works with. Every write to its Disk passes the link guard,
// and is recorded for undo once BeginStep has been called.
type Workspace struct {
	Environment
	Options Options

	// Cwd and Home are absolute paths. Home is empty if there is no home folder. Cwd has its links resolved, as it has
	// for a host, and so have Project and ConfigRoot.
	Cwd, Home string
	// Project is the folder that a local install goes into. It is empty in the home folder, which is never a project.
	Project string
	// ConfigRoot is the folder whose .planning holds the project's config, or "" if there is none. In a worktree or a
	// nested repository it may differ from Project.
	ConfigRoot string

	// Config is nil until LoadConfig is called, and ConfigFiles are the files that it was loaded from.
	Config      *resolver.Config
	ConfigFiles resolver.Inputs
	// ConfigErr is what LoadConfig last returned.
	ConfigErr error

	// OnAlert, if it is not nil, is called after a warning that the user must see before the next file is written.
	OnAlert func()

	// GlobalListings, if it is not nil, is shared with other workspaces.
	GlobalListings inventory.GlobalListings

	// snapshots caches what has been read of each host since Apply last wrote files.
	snapshots map[resolver.Runtime]*inventory.Snapshot
	guard     *guard
	// keepsHistory reports whether BeginStep has been called, even for a dry run.
	keepsHistory bool
	// hasAlerted reports whether the user has been told that the command cannot be undone.
	hasAlerted bool
	// warnings are those that have not been taken yet, and warned is the set of all that were ever added.
	warnings []string
	warned   map[string]bool
}

// Locate checks the options, and finds the home folder and the project. It does not load the config.
func Locate(env Environment, options Options) (*Workspace, error) {
	w := &Workspace{
		Environment: env,
		Cwd:         env.Disk.RealPath(env.Dir),
		Options:     options,
		snapshots:   map[resolver.Runtime]*inventory.Snapshot{},
		warned:      map[string]bool{},
	}
	w.guard = &guard{w: w}
	w.Disk = store.Watch(env.Disk, w.guard)
	if options.Global && options.Local {
		return nil, errors.New("--global and --local exclude each other; pass one")
	}
	if options.Cwd != "" {
		w.Cwd = w.Disk.RealPath(w.Absolute(options.Cwd))
	}
	if options.Cwd != "" && !w.Disk.IsDir(w.Cwd) {
		return nil, fmt.Errorf("%s: is not a folder; check --cwd", w.Cwd)
	}
	if home := cmp.Or(options.Home, env.Getenv(HomeVariable())); home != "" {
		w.Home = w.Absolute(home)
	}
	if options.ConfigDir != "" && !options.ConfigDirIsForRuntime && len(options.Hosts) != 1 {
		return nil, errors.New("--config-dir is the folder of a single host; name that host with --host")
	}
	if options.ProjectDir == "" {
		w.findProject()
		return w, nil
	}
	w.Project = w.Disk.RealPath(w.Absolute(options.ProjectDir))
	w.ConfigRoot = w.Project
	if !w.HasPlanning(w.Project) {
		return nil, fmt.Errorf("%s: has no %s folder; check --project-dir", w.Project, PlanningDir)
	}
	return w, nil
}

// Warn adds warnings for the user. A message that was added before is dropped, even if it has been taken since.
func (w *Workspace) Warn(messages ...string) {
	for _, message := range messages {
		if !w.warned[message] {
			w.warned[message] = true
			w.warnings = append(w.warnings, message)
		}
	}
}

// TakeWarnings returns the warnings that were added since it was last called.
func (w *Workspace) TakeWarnings() []string {
	warnings := w.warnings
	w.warnings = nil
	return warnings
}

// Absolute returns the absolute form of a path that the user typed. A relative path starts at Cwd.
func (w *Workspace) Absolute(path string) string {
	switch {
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case path != "" && os.IsPathSeparator(path[0]): // on Windows, this starts at the root of the current drive
		return filepath.Join(filepath.VolumeName(w.Cwd), path)
	}
	return filepath.Join(w.Cwd, path)
}

// DirFromEnv returns the absolute path in a variable that moves a folder, such as CODEX_HOME. It returns "" if the
// variable is not set, or if --home was passed, so that --home keeps a command away from the real folders.
func (w *Workspace) DirFromEnv(variable string) string {
	if dir := w.Getenv(variable); dir != "" && w.Options.Home == "" {
		return w.Absolute(dir)
	}
	return ""
}
