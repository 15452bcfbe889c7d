package generator

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"gsd-install/hosts"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// An Installed is an agent file that lies in a host's folder, and what the config wants of it.
type Installed struct {
	Agent   resolver.Agent
	Path    string
	Content string
	File    hosts.File
	Want    hosts.Fit
	// Problem is why the file cannot be read. For a missing one it is ErrMissing.
	Problem error

	found snapshot
	entry *entry // nil unless the file is ours
}

// ErrMissing is the problem of a file that our manifest lists, and that is gone or empty.
var ErrMissing = errors.New("is missing or empty; install writes it again")

// Survey reads the files in our manifest, those in gsd-core's, and hand-written
// ones whose file or agent name fits a glob in include.
func Survey(disk Disk, config *resolver.Config, target Target, include []string) ([]Installed, error) {
	f, err := openFolder(disk, target)
	if err != nil {
		return nil, err
	}
	installed, err := f.survey(include)
	for i := range installed {
		agent := &installed[i]
		model := agent.File.Model
		if agent.entry != nil {
			model = cmp.Or(f.Host.Setup(config, agent.Agent).Pin, model)
		}
		agent.Want = f.Host.Fit(config, config.Effort(agent.Agent).Value, model)
	}
	return installed, err
}

func (f *folder) survey(include []string) ([]Installed, error) {
	listed, err := f.gsdCoreFiles()
	if err != nil {
		return nil, err
	}
	for key := range f.manifest.Files {
		file, _ := fileOf(f.Host, key)
		listed[file] = true
	}
	if err := f.addHandWritten(listed, include); err != nil {
		return nil, err
	}
	files := slices.Sorted(maps.Keys(listed))
	installed := make([]Installed, len(files))
	err = inParallel(len(files), func(i int) (err error) {
		installed[i], err = f.inspect(files[i])
		return err
	})
	return slices.DeleteFunc(installed, func(agent Installed) bool {
		if agent.entry != nil {
			return false
		}
		chosen := listed[filepath.Base(agent.Path)] || slices.ContainsFunc(include, agent.fits)
		return !chosen || agent.found.info == nil
	}), err
}

// addHandWritten adds the folder's other agent files, marked false: only their names can say whether they are meant.
func (f *folder) addHandWritten(listed map[string]bool, include []string) error {
	if len(include) == 0 || !f.hasAgentsDir {
		return nil
	}
	names, err := f.list()
	for _, name := range names {
		if _, isAgent := fileOf(f.Host, keyOf(name)); isAgent && !listed[name] {
			listed[name] = false
		}
	}
	return err
}

func (f *folder) list() ([]string, error) {
	entries, err := fs.ReadDir(afero.NewIOFS(afero.NewBasePathFs(f.disk.Fs, f.agents)), ".")
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name()
	}
	return names, pathError(f.AgentsDir(), "read", err)
}

func (i Installed) fits(glob string) bool {
	file := filepath.Base(i.Path)
	byFile := resolver.Agent{Name: file, FileName: strings.TrimSuffix(file, path.Ext(file))}
	return i.Agent.Matches(glob) || byFile.Matches(strings.TrimPrefix(glob, agentsName+"/"))
}

func (f *folder) inspect(file string) (Installed, error) {
	found, err := f.snapshot(file)
	i := Installed{Path: filepath.Join(f.AgentsDir(), file), Content: found.content, found: found}
	if found.obstacle != "" {
		// A link is never written, but the host reads through it, so we do.
		if i.Content, i.Problem = f.disk.ReadFile(i.Path); i.Problem != nil {
			i.Problem = fmt.Errorf("%s, and cannot be read", found.obstacle)
		}
	}
	if i.Problem == nil {
		i.File, i.Problem = f.Host.Read(i.Content)
	}
	if e, ours := f.manifest.Files[keyOf(file)]; ours {
		i.Agent, i.entry = e.agent(), &e
		if i.Content == "" && found.obstacle == "" {
			i.Problem = ErrMissing
		}
		return i, err
	}
	// The file's present effort is no layer of the cascade, or no config could change it back.
	name := cmp.Or(i.File.Name, strings.TrimSuffix(file, f.Host.Suffix))
	tier, _ := resolver.ParseWord(i.File.Tier, resolver.Tiers())
	i.Agent = resolver.Agent{Name: name, FileName: templates.FileName(name), Template: i.Path, Tier: tier, Model: i.File.Model}
	return i, err
}
