package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"gsd-install/generator"
	"gsd-install/hosts"
	"gsd-install/internal/decide"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// The config files, within the home folder and a project.
const (
	homeConfig     = ".gsd/defaults.json"
	projectConfig  = planningDir + "/config.json"
	personalConfig = planningDir + "/config.local.json"
)

func projectConfigPath(project string) string { return filepath.Join(project, projectConfig) }

// homeConfigPath is empty where there is no home folder.
func (w *Workspace) homeConfigPath() string {
	if home := cmp.Or(w.movedBy("GSD_HOME"), w.Home); home != "" {
		return filepath.Join(home, homeConfig)
	}
	return ""
}

// LoadConfig reads the config's layers. Even with an error, it leaves a config that is good to use.
func (w *Workspace) LoadConfig() error {
	inputs := resolver.Inputs{Hosts: hosts.IDs(), Named: w.options.Config != ""}
	var homeErr, projectErr, personalErr, err error
	if inputs.Named {
		inputs.Project, projectErr = w.readConfig(w.Absolute(w.options.Config))
	} else {
		inputs.Home, homeErr = w.readUsualConfig(w.homeConfigPath())
	}
	if w.planned != "" && !inputs.Named {
		inputs.Project, projectErr = w.readUsualConfig(projectConfigPath(w.planned))
		inputs.Personal, personalErr = w.readUsualConfig(filepath.Join(w.planned, personalConfig))
		// A folder that was made for the personal file alone must not hide the home's keys.
		if inputs.Project.Data == nil && inputs.Personal.Data != nil && projectErr == nil {
			inputs.Project.Path = ""
		}
	}
	w.inputs = inputs
	w.Config, err = resolver.Load(inputs)
	w.warn(w.Config.Warnings...)
	for _, variable := range []string{"GSD_WORKSTREAM", "GSD_PROJECT"} {
		if w.Getenv(variable) != "" {
			w.warn(WorkstreamWarning(variable))
		}
	}
	return errors.Join(personalErr, projectErr, homeErr, err)
}

// WorkstreamWarning is for a variable or a flag with which gsd-core would choose another config.
func WorkstreamWarning(what string) string {
	return what + " is set, but a workstream's config is not read; name its file with --config"
}

// readUsualConfig takes a missing file for an empty one.
func (w *Workspace) readUsualConfig(path string) (resolver.File, error) {
	file := resolver.File{Path: path}
	switch info, err := w.Disk.Fs.Stat(path); {
	case path == "":
		return file, nil
	case errors.Is(err, fs.ErrNotExist):
		for _, place := range []string{path, filepath.Dir(path)} {
			if _, err := w.Disk.Lstat(place); err == nil && !w.Disk.Exists(place) {
				return file, fmt.Errorf("%s: is a link to nothing; restore what it points to, or remove the link", place)
			}
		}
		return file, nil
	case err == nil && !info.Mode().IsRegular():
		return file, fmt.Errorf("%s: is not a regular file; move it out of the way", path)
	}
	return w.readConfig(path)
}

func (w *Workspace) readConfig(path string) (resolver.File, error) {
	data, err := w.readPast(resolver.MaxConfigBytes, path)
	return resolver.File{Path: path, Data: data}, err
}

// readPast stops one byte past the limit, so that the file's parser can refuse it.
func (w *Workspace) readPast(limit int64, path string) ([]byte, error) {
	file, err := w.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, unreadable(path, err)
	}
	return data, nil
}

// warnOfCrossedConfig says when one scope's config shapes the other's files.
func (w *Workspace) warnOfCrossedConfig(targets []generator.Target) {
	projectPath, projectShapes := w.Config.ProjectShapesFiles()
	homePath, homeShapes := w.Config.HomeShapesFiles()
	for _, target := range targets {
		w.warnOfLivesConfig(target.Host)
		switch {
		case ScopeOf(target) == Local && homeShapes:
			w.warn(homePath + ": your home config shapes this project's agents, and CI will not have it; " +
				"move the keys to " + projectConfig)
		case ScopeOf(target) == Global && projectShapes && !w.inputs.Named && w.projectShapesGlobalFiles(target.Host):
			w.warn(projectPath + ": this project's config shapes your global agents; use --local to keep it to the project")
		}
	}
}

func (w *Workspace) projectShapesGlobalFiles(host *hosts.Host) bool {
	return w.judgeFor(host).policy.ForFiles(decide.Agent{}) == w.Config
}

// warnOfLivesConfig is for a command that wrote files from a named config, which live knows nothing of.
func (w *Workspace) warnOfLivesConfig(host *hosts.Host) {
	live, named := hostdef.PartsOf(host).Live, w.inputs.Project.Path
	if !w.inputs.Named || live == nil || !live.BeatsFiles || w.snapshot(host).AsSetUp().Live != decide.LiveLoads {
		return
	}
	if !w.Disk.IsSameFile(named, w.homeConfigPath()) && !w.Disk.IsSameFile(named, projectConfigPath(w.planned)) {
		w.warn(fmt.Sprintf("live is on for %s, and sends your usual config's levels in place of those of %s; "+
			"`%s` lets the files decide", host.Title, named, w.Advice("live", "off")))
	}
}
