// Package workspace finds the home folder, the project, the config and each host's folders, and guards every write
// against links that lead out of a project. The features are built on it. It collects warnings, and never prints.
package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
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

// An Environment is all that a workspace can see of the outside.
type Environment struct {
	Disk    store.Disk
	Environ []string
	Dir     string
}

// Getenv reads a variable. Of two of one name the later counts.
func (e Environment) Getenv(name string) string {
	for _, pair := range slices.Backward(e.Environ) {
		key, value, _ := strings.Cut(pair, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func HomeVariable() string {
	if runtime.GOOS == "windows" {
		return "USERPROFILE"
	}
	return "HOME"
}

// Options are the user's word on where things are. Each is empty where the user has said nothing.
type Options struct {
	Cwd, Home, Config string
	ProjectDir        string
	ConfigDir         string
	Global, Local     bool
	Hosts             []*host.Host
	// ConfigDirIsRuntimes makes ConfigDir the folder of the config's runtime, as in gsd-core's commands. Otherwise
	// Hosts must name the one host that it belongs to.
	ConfigDirIsRuntimes bool
	// FollowLinks allows a write that leaves the project through a link that git tracks.
	FollowLinks bool
}

// A Workspace is the folders that the options and the environment point to.
type Workspace struct {
	Environment
	Cwd, Home string
	// Project is the folder of a local install. It is empty in the home folder, which is never a project.
	Project string
	// Config is set by LoadConfig.
	Config *resolver.Config

	// ConfigFiles are what LoadConfig made Config from.
	ConfigFiles resolver.Inputs
	// ConfigRoot is the folder whose .planning has the project's config. It need not be Project, and may be empty.
	ConfigRoot string
	Options    Options

	// snapshots has each host that has been read since the last write.
	snapshots map[resolver.Runtime]*inventory.Snapshot
	guard     *guard
	// keepsHistory says that a command has begun a step, or a dry run of one.
	keepsHistory bool
	warnings     []string
	warned       map[string]bool
}

// Locate finds the home folder and the project. It reads no config.
func Locate(env Environment, options Options) (*Workspace, error) {
	w := &Workspace{
		Environment: env,
		Cwd:         env.Dir,
		Options:     options,
		snapshots:   map[resolver.Runtime]*inventory.Snapshot{},
		warned:      map[string]bool{},
	}
	w.guard = &guard{w: w}
	w.Disk = store.Watch(env.Disk, w.guard)
	if options.Global && options.Local {
		return nil, errors.New("--global and --local exclude each other; pass one")
	}
	w.Cwd = w.Absolute(options.Cwd)
	if options.Cwd != "" && !w.Disk.IsDir(w.Cwd) {
		return nil, fmt.Errorf("%s: is not a folder; check --cwd", w.Cwd)
	}
	if home := cmp.Or(options.Home, env.Getenv(HomeVariable())); home != "" {
		w.Home = w.Absolute(home)
	}
	if err := w.checkConfigDir(); err != nil {
		return nil, err
	}
	if options.ProjectDir == "" {
		w.findProject()
		return w, nil
	}
	w.Project = w.Absolute(options.ProjectDir)
	w.ConfigRoot = w.Project
	if !w.HasPlanning(w.Project) {
		return nil, fmt.Errorf("%s: has no %s folder; check --project-dir", w.Project, PlanningDir)
	}
	return w, nil
}

// checkConfigDir refuses a --config-dir that no command could work with, before any command has written anything.
func (w *Workspace) checkConfigDir() error {
	if w.Options.ConfigDir == "" || w.Options.ConfigDirIsRuntimes {
		return nil
	}
	if len(w.Options.Hosts) != 1 {
		return errors.New("--config-dir is the folder of a single host; name that host with --host")
	}
	_, _, err := w.Disk.ResolveDir(w.Absolute(w.Options.ConfigDir))
	return err
}

// Warn adds warnings for the user, leaving out those that it has had before.
func (w *Workspace) Warn(messages ...string) {
	for _, message := range messages {
		if !w.warned[message] {
			w.warned[message] = true
			w.warnings = append(w.warnings, message)
		}
	}
}

// TakeWarnings gives those that have come up since it was last called. None comes twice.
func (w *Workspace) TakeWarnings() []string {
	warnings := w.warnings
	w.warnings = nil
	return warnings
}

// Absolute gives the place of a path that the user typed.
func (w *Workspace) Absolute(path string) string {
	switch {
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case path != "" && os.IsPathSeparator(path[0]): // on Windows, from the root of the present drive
		return filepath.Join(filepath.VolumeName(w.Cwd), path)
	}
	return filepath.Join(w.Cwd, path)
}

// DirFromEnv reads a variable that moves a folder, which --home switches off.
func (w *Workspace) DirFromEnv(variable string) string {
	if dir := w.Getenv(variable); dir != "" && w.Options.Home == "" {
		return w.Absolute(dir)
	}
	return ""
}

// ReadFile gives nil for a file that cannot be read.
func (w *Workspace) ReadFile(path string) []byte { return store.ReadOrNil(w.Disk, path) }

// Open opens a file that the user named.
func (w *Workspace) Open(name string) (io.ReadCloser, error) {
	file, err := w.Disk.Fs.Open(w.Absolute(name))
	if err != nil {
		return nil, OpenError(name, err)
	}
	return file, nil
}

func OpenError(path string, err error) error {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return fmt.Errorf("%s: cannot be opened: %w; check the path and its permissions", path, err)
}

// ReadLimited stops one byte past the limit, so that the file's parser can refuse it.
func (w *Workspace) ReadLimited(limit int64, path string) ([]byte, error) {
	file, err := w.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, OpenError(path, err)
	}
	return data, nil
}
