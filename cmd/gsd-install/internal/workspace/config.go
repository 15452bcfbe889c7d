package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

// The config files, within the home folder and a project.
const (
	HomeConfig     = ".gsd/defaults.json"
	ProjectConfig  = PlanningDir + "/config.json"
	PersonalConfig = PlanningDir + "/config.local.json"
)

func ProjectConfigPath(project string) string { return filepath.Join(project, ProjectConfig) }

// HomeConfigPath is empty where there is no home folder.
func (w *Workspace) HomeConfigPath() string {
	if home := cmp.Or(w.DirFromEnv("GSD_HOME"), w.Home); home != "" {
		return filepath.Join(home, HomeConfig)
	}
	return ""
}

// LoadConfig reads the config's layers. Even with an error, it leaves a config that is good to use.
func (w *Workspace) LoadConfig() error {
	inputs := resolver.Inputs{Hosts: hosts.IDs(), Named: w.Options.Config != ""}
	var homeErr, projectErr, personalErr, err error
	if inputs.Named {
		inputs.Project, projectErr = w.readConfig(w.Absolute(w.Options.Config))
	} else {
		inputs.Home, homeErr = w.readUsualConfig(w.HomeConfigPath())
	}
	if w.ConfigRoot != "" && !inputs.Named {
		inputs.Project, projectErr = w.readUsualConfig(ProjectConfigPath(w.ConfigRoot))
		inputs.Personal, personalErr = w.readUsualConfig(filepath.Join(w.ConfigRoot, PersonalConfig))
		// A folder that was made for the personal file alone must not hide the home's keys.
		if inputs.Project.Data == nil && inputs.Personal.Data != nil && projectErr == nil {
			inputs.Project.Path = ""
		}
	}
	w.ConfigFiles = inputs
	w.Config, err = resolver.Load(inputs)
	w.Warn(w.Config.Warnings...)
	for _, variable := range []string{"GSD_WORKSTREAM", "GSD_PROJECT"} {
		if w.Getenv(variable) != "" {
			w.Warn(WorkstreamWarning(variable))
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
	data, err := w.ReadLimited(resolver.MaxConfigBytes, path)
	return resolver.File{Path: path, Data: data}, err
}
