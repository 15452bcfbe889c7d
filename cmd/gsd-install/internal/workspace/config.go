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

// The paths of the config files. The first is relative to the home folder, and the others to a project.
const (
	HomeConfig     = ".gsd/defaults.json"
	ProjectConfig  = PlanningDir + "/config.json"
	PersonalConfig = PlanningDir + "/config.local.json"
)

// ProjectConfigPath returns the path of a project's shared config file.
func ProjectConfigPath(project string) string { return filepath.Join(project, ProjectConfig) }

// HomeConfigPath returns the path of the user's own config file, under GSD_HOME or else the home folder. It returns ""
// if there is neither.
func (w *Workspace) HomeConfigPath() string {
	if home := cmp.Or(w.DirFromEnv("GSD_HOME"), w.Home); home != "" {
		return filepath.Join(home, HomeConfig)
	}
	return ""
}

// LoadConfig sets Config and ConfigFiles from the home, project and personal files, or from the one file that --config
// names. Even if it returns an error, which it also keeps in ConfigErr, Config is usable, and has the values of the
// files that could be read.
func (w *Workspace) LoadConfig() error {
	inputs := resolver.Inputs{Hosts: hosts.IDs(), IsProjectExplicit: w.Options.Config != "", Gateway: w.gatewayFinder()}
	var homeErr, projectErr, personalErr, err error
	if inputs.IsProjectExplicit {
		inputs.Project, projectErr = w.readConfig(w.Absolute(w.Options.Config))
	} else {
		inputs.Home, homeErr = w.readOptionalConfig(w.HomeConfigPath())
	}
	if w.ConfigRoot != "" && !inputs.IsProjectExplicit {
		inputs.Project, projectErr = w.readOptionalConfig(ProjectConfigPath(w.ConfigRoot))
		inputs.Personal, personalErr = w.readOptionalConfig(filepath.Join(w.ConfigRoot, PersonalConfig))
		inputs.IsPersonalTracked = inputs.Personal.Data != nil && w.isTrackedByProject(inputs.Personal.Path)
		// A .planning folder normally hides most keys of the home config. One with only the personal file must not.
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
	w.ConfigErr = errors.Join(personalErr, projectErr, homeErr, err)
	return w.ConfigErr
}

// WorkstreamWarning returns the warning for a variable or a flag that makes gsd-core read the config of a workstream,
// which we do not read.
func WorkstreamWarning(what string) string {
	return what + " is set, but a workstream's config is not read; name its file with --config"
}

// readOptionalConfig is like readConfig, but a missing file or an empty path is not an error, and leaves Data nil.
// A broken link is an error, since ignoring it would silently drop the user's policy.
func (w *Workspace) readOptionalConfig(path string) (resolver.File, error) {
	file := resolver.File{Path: path}
	if path == "" {
		return file, nil
	}
	info, err := w.Disk.Fs.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		for _, link := range []string{path, filepath.Dir(path)} {
			if _, err := w.Disk.Lstat(link); err == nil && !w.Disk.Exists(link) {
				return file, fmt.Errorf("%s: is a link to nothing; restore what it points to, or remove the link", link)
			}
		}
		return file, nil
	}
	if err == nil && !info.Mode().IsRegular() {
		return file, fmt.Errorf("%s: is not a regular file; move it out of the way", path)
	}
	return w.readConfig(path)
}

func (w *Workspace) readConfig(path string) (resolver.File, error) {
	data, err := w.ReadLimited(resolver.MaxConfigBytes, path)
	return resolver.File{Path: path, Data: data}, err
}
