package generator

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"gsd-install/resolver"
	"gsd-install/templates"
)

// A Selection chooses templates. What it leaves nil is taken from the manifest.
type Selection struct {
	Templates   []string // absolute folders, or templates.BuiltinName
	Exclude     []string
	SkipInvalid *bool
}

// recipeFor lays the selection over what the folder remembers.
func (s Selection) recipeFor(f *folder) (recipe, error) {
	r := f.manifest.recipe
	if s.Exclude != nil {
		r.Exclude = slices.DeleteFunc(slices.Clone(s.Exclude), func(glob string) bool { return glob == "" })
	}
	if s.SkipInvalid != nil {
		r.SkipInvalid = *s.SkipInvalid
	}
	if len(s.Templates) > 0 {
		r.Templates = nil
	}
	for _, dir := range s.Templates {
		name, err := sourceName(dir, f.Project)
		if err != nil {
			return recipe{}, err
		}
		if !slices.Contains(r.Templates, name) {
			r.Templates = append(r.Templates, name)
		}
	}
	if len(r.Templates) == 0 {
		r.Templates = []string{templates.BuiltinName}
	}
	return r, nil
}

// sourceName keeps absolute paths out of a project's manifest, so that it holds in another clone.
func sourceName(dir, project string) (string, error) {
	if dir == templates.BuiltinName || project == "" {
		return filepath.ToSlash(dir), nil
	}
	relative, err := filepath.Rel(project, dir)
	if err != nil {
		return "", fmt.Errorf("%s: has no path from the project %s; copy the templates into the project", dir, project)
	}
	if relative == templates.BuiltinName {
		return "./" + relative, nil
	}
	return filepath.ToSlash(relative), nil
}

func (f *folder) sourceDir(name string) string {
	if dir := filepath.FromSlash(name); filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(f.Project, filepath.FromSlash(name))
}

// checkSources refuses an install over its own templates, which uninstall would then delete.
func (f *folder) checkSources(r recipe) error {
	for _, name := range r.Templates {
		if name == templates.BuiltinName {
			continue
		}
		if f.Project == "" && !filepath.IsAbs(filepath.FromSlash(name)) {
			return fmt.Errorf("%s: names templates within a project; run with --local from that project, or pass --templates", f.ManifestPath())
		}
		dir, exists, err := f.disk.resolveDir(f.sourceDir(name))
		if err != nil || !exists {
			return fmt.Errorf("%s: is not a folder of templates that can be read; name one with --templates", f.sourceDir(name))
		}
		within, err := filepath.Rel(dir, f.agents)
		walked := err == nil && (within == "." || !strings.Contains("/"+filepath.ToSlash(within), "/."))
		if walked && strings.HasSuffix(f.Host.Suffix, ".md") {
			return fmt.Errorf("%s: holds %s's own agents, which cannot be templates and output at once; "+
				"copy them elsewhere, name another --host, or use effort-sync --include", f.sourceDir(name), f.Host.Title)
		}
	}
	return nil
}

// A collection is the loaded templates of one recipe.
type collection struct {
	templates.Set
	agents []resolver.Agent // one for each template
}

func (f *folder) load(r recipe) (collection, error) {
	var sources []templates.Source
	for _, name := range r.Templates {
		source := templates.Builtin()
		if name != templates.BuiltinName {
			source = templates.Source{Name: name, FS: afero.NewIOFS(afero.NewBasePathFs(f.disk.Fs, f.sourceDir(name)))}
		}
		sources = append(sources, source)
	}
	set, err := templates.Load(sources, templates.Options{Exclude: r.Exclude, SkipInvalid: r.SkipInvalid})
	c := collection{Set: set}
	for _, t := range set.Templates {
		c.agents = append(c.agents, resolver.Agent{
			Name: t.Name, FileName: t.FileName, Template: t.Path, Model: resolver.Model(t.Model),
			Effort: templateWord(&c, t, "effort", t.Effort, resolver.Efforts()),
			Tier:   templateWord(&c, t, "routing_tier", t.RoutingTier, resolver.Tiers()),
		})
	}
	return c, err
}

// templateWord lets an invalid value fall through, with a warning.
func templateWord[T ~string](c *collection, t templates.Template, key string, value templates.Value, valid []T) T {
	if value.Line == 0 {
		return ""
	}
	word, err := resolver.ParseWord(value.Text, valid)
	if err != nil {
		c.Warnings = append(c.Warnings, templates.Problem{Path: t.Path, Line: value.Line, Message: fmt.Sprintf("%s: ignored: %v", key, err)})
	}
	return word
}

// Agents gives the agents that an install of the selection would write into the target.
func (s Selection) Agents(disk Disk, target Target) ([]resolver.Agent, error) {
	f, err := openFolder(disk, target)
	if err != nil {
		return nil, err
	}
	r, err := s.recipeFor(f)
	if err != nil {
		return nil, err
	}
	c, err := f.load(r)
	return c.agents, err
}
