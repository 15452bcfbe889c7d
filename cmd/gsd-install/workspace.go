package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

// A workspace is the folders that the flags and the environment point to.
type workspace struct {
	*app
	flags *placeFlags

	cwd, home string
	// project is the folder of a local install. It is empty in the home folder, which is never a project.
	project     string
	hasPlanning bool
	config      *resolver.Config
}

const planningDir = ".planning"

func (a *app) locate(flags *placeFlags) (*workspace, error) {
	ws := &workspace{app: a, flags: flags, cwd: a.dir}
	if flags.global && flags.local {
		return nil, errors.New("--global and --local exclude each other; pass one")
	}
	if ws.cwd = ws.absolute(flags.cwd); !ws.isDir(ws.cwd) && flags.cwd != "" {
		return nil, fmt.Errorf("%s: is not a folder; check --cwd", ws.cwd)
	}
	if home := cmp.Or(flags.home, a.getenv(homeVariable())); home != "" {
		ws.home = ws.absolute(home)
	}
	if flags.projectDir == "" {
		ws.findProject()
	} else if ws.project, ws.hasPlanning = ws.absolute(flags.projectDir), true; !ws.isDir(filepath.Join(ws.project, planningDir)) {
		return nil, fmt.Errorf("%s: has no %s folder; check --project-dir", ws.project, planningDir)
	}
	return ws, nil
}

// open is locate and loadConfig, for the commands that a broken config stops.
func (a *app) open(flags *placeFlags) (*workspace, error) {
	ws, err := a.locate(flags)
	if err != nil {
		return nil, err
	}
	return ws, ws.loadConfig()
}

func (ws *workspace) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(ws.cwd, path)
}

func (ws *workspace) isDir(path string) bool {
	info, err := ws.disk.Fs.Stat(path)
	return err == nil && info.IsDir()
}

// isHome holds for the real home folder under --home too.
func (ws *workspace) isHome(dir string) bool {
	here, err := ws.disk.Fs.Stat(dir)
	return slices.ContainsFunc([]string{ws.home, ws.getenv(homeVariable())}, func(home string) bool {
		there, missing := ws.disk.Fs.Stat(home)
		return home == dir || err == nil && missing == nil && os.SameFile(here, there)
	})
}

// findProject takes the nearest folder upward with .planning, else the git root, else the working folder.
func (ws *workspace) findProject() {
	for dir := ws.cwd; !ws.isHome(dir); dir = filepath.Dir(dir) {
		ws.hasPlanning = ws.isDir(filepath.Join(dir, planningDir))
		if _, err := ws.disk.Fs.Stat(filepath.Join(dir, ".git")); err == nil || ws.hasPlanning {
			ws.project = dir
			return
		}
		if ws.project = ws.cwd; dir == filepath.Dir(dir) {
			return
		}
	}
}

// movedBy reads a variable that moves a folder, which --home switches off.
func (ws *workspace) movedBy(variable string) string {
	if dir := ws.getenv(variable); dir != "" && ws.flags.home == "" {
		return ws.absolute(dir)
	}
	return ""
}

// loadConfig prints the config's warnings. Even with an error, it leaves a config that is good to use.
func (ws *workspace) loadConfig() error {
	inputs := resolver.Inputs{Hosts: hosts.IDs()}
	var homeErr, projectErr error
	if ws.flags.config != "" {
		inputs.Project, projectErr = ws.readConfig(ws.absolute(ws.flags.config), true)
	} else {
		if home := cmp.Or(ws.movedBy("GSD_HOME"), ws.home); home != "" {
			inputs.Home, homeErr = ws.readConfig(filepath.Join(home, ".gsd", "defaults.json"), false)
		}
		if ws.hasPlanning {
			inputs.Project, projectErr = ws.readConfig(filepath.Join(ws.project, planningDir, "config.json"), false)
		}
	}
	var err error
	ws.config, err = resolver.Load(inputs)
	ws.warn(ws.config.Warnings...)
	for _, variable := range []string{"GSD_WORKSTREAM", "GSD_PROJECT"} {
		if ws.getenv(variable) != "" {
			ws.warn(workstreamWarning(variable))
		}
	}
	return errors.Join(projectErr, homeErr, err)
}

func workstreamWarning(what string) string {
	return what + " is set, but a workstream's config is not read; name its file with --config"
}

// readConfig takes a missing file for an empty one, unless the user named it. A named one may be a pipe.
func (ws *workspace) readConfig(path string, named bool) (resolver.File, error) {
	file := resolver.File{Path: path}
	if info, err := ws.disk.Fs.Stat(path); !named && errors.Is(err, fs.ErrNotExist) {
		return file, nil
	} else if !named && err == nil && !info.Mode().IsRegular() {
		return file, fmt.Errorf("%s: is not a regular file; move it out of the way", path)
	}
	source, err := ws.disk.Fs.Open(path)
	if err != nil {
		return file, unreadable(path, err)
	}
	defer source.Close()
	if file.Data, err = io.ReadAll(io.LimitReader(source, resolver.MaxConfigBytes+1)); err != nil {
		return resolver.File{Path: path}, unreadable(path, err)
	}
	return file, nil
}

func unreadable(path string, err error) error {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return fmt.Errorf("%s: cannot be opened: %w; check the path and its permissions", path, err)
}

// input opens a file that the user named, or stdin for "-", and gives the name to show for it.
func (ws *workspace) input(name string) (io.ReadCloser, string, error) {
	if name == "-" {
		return io.NopCloser(ws.stdin), "stdin", nil
	}
	file, err := ws.disk.Fs.Open(ws.absolute(name))
	if err != nil {
		return nil, name, unreadable(name, err)
	}
	return file, name, nil
}
