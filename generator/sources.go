package generator

import (
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"gsd-install/generator/internal/entry"
	"gsd-install/generator/internal/git"
	"gsd-install/generator/internal/store"
	"gsd-install/internal/text"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// A Selection chooses templates. What it leaves nil is taken from the manifest.
type Selection struct {
	Templates   []string // absolute folders or files, git URLs, or templates.BuiltinName
	Exclude     []string
	Only        []string
	SkipInvalid *bool
	// Update moves each git URL from its pinned commit to the newest of its ref.
	Update bool
	// NoDefault gives no built-in agents to a folder whose manifest has no install.
	NoDefault bool
	Git       Git
}

// Git is what fetching a URL needs.
type Git struct {
	CacheDir string
	Environ  []string
	// Progress gets git's own, if it is not nil.
	Progress io.Writer
	// Announce, if it is not nil, is told of each URL before it is fetched.
	Announce func(url string)
	// Offline makes it an error that a checkout is not in the cache.
	Offline bool
}

// IsURL says that a source of templates is a URL, and no path.
func IsURL(source string) bool { return git.IsURL(source) }

// sources are the templates of one folder, found and ready to be read.
type sources struct {
	remembered    entry.Selection
	only, exclude []string
	list          []templates.Source
	dirs          []string // where each lies, or "" for the built-in one
	warnings      []templates.Problem
	skipped       []templates.Problem
}

// key is equal for two folders that can share one reading of the templates.
func (s sources) key() string {
	return fmt.Sprintf("%s %q", text.JSON(s.remembered), s.dirs)
}

func (s sources) options() templates.Options {
	return templates.Options{Exclude: s.exclude, Only: s.only, SkipInvalid: s.remembered.SkipInvalid}
}

// A finder finds the sources of each folder. It fetches a URL at most once, so that all hosts get the same commit.
type finder struct {
	Selection
	fetched map[[2]string]git.Checkout // by the location and the pin
}

func newFinder(selection Selection) finder { return finder{selection, map[[2]string]git.Checkout{}} }

// find lays the selection over what the folder remembers.
func (n finder) find(f *folder) (sources, error) {
	last := f.Manifest.Selection
	var first entry.Source
	if len(last.Sources) > 0 {
		first = last.Sources[0]
	}
	found := sources{exclude: replaced(first.Exclude, n.Exclude), only: replaced(first.Only, n.Only)}
	found.remembered.SkipInvalid = last.SkipInvalid
	if n.SkipInvalid != nil {
		found.remembered.SkipInvalid = *n.SkipInvalid
	}
	names, isRemembered := n.Templates, false
	switch {
	case len(names) > 0:
	case len(last.Sources) > 0:
		for _, source := range last.Sources {
			names = append(names, source.Name)
		}
		isRemembered = true
	case n.NoDefault && len(f.Manifest.Paths()) > 0:
		return sources{}, nil
	default:
		names = []string{templates.BuiltinName}
	}
	for _, name := range names {
		var err error
		switch {
		case name == templates.BuiltinName:
			found.add(name, templates.Builtin(), "")
		case git.IsURL(name):
			err = n.addRepository(&found, f, name)
		default:
			err = found.addPath(f, name, isRemembered)
		}
		if err != nil {
			return sources{}, err
		}
	}
	return found, nil
}

// replaced gives the globs in force. An empty one is how a user clears the list.
func replaced(remembered, given []string) []string {
	if given == nil {
		return remembered
	}
	return slices.DeleteFunc(slices.Clone(given), func(glob string) bool { return glob == "" })
}

func (s *sources) add(name string, source templates.Source, dir string) {
	if indexOfSource(s.remembered, name) < 0 {
		s.remembered.Sources = append(s.remembered.Sources, entry.Source{Name: name, Only: s.only, Exclude: s.exclude})
		s.list = append(s.list, source)
		s.dirs = append(s.dirs, dir)
	}
}

func indexOfSource(selection entry.Selection, name string) int {
	return slices.IndexFunc(selection.Sources, func(source entry.Source) bool { return source.Name == name })
}

// addOnDisk adds a folder, or one file. shown starts the paths of its templates.
func (s *sources) addOnDisk(disk store.Disk, name, shown, location string) bool {
	info, err := disk.Fs.Stat(location)
	if err != nil {
		return false
	}
	source := templates.Source{Name: shown}
	if !info.IsDir() {
		source = templates.Source{Name: path.Dir(shown), File: filepath.Base(location)}
		location = filepath.Dir(location)
	}
	source.FS = afero.NewIOFS(afero.NewBasePathFs(disk.Fs, location))
	s.add(name, source, location)
	return true
}

func (s *sources) addPath(f *folder, given string, isRemembered bool) (err error) {
	name := given
	if !isRemembered {
		if name, err = rememberedName(given, f.Project); err != nil {
			return err
		}
	}
	location, isKnown := f.locate(name)
	if !isKnown {
		return fmt.Errorf("%s: names templates within a project; run with --local from that project, or pass --templates",
			f.ManifestPath())
	}
	if !s.addOnDisk(f.disk, name, name, location) {
		return fmt.Errorf("%s: is not a folder of templates that can be read; name one with --templates", location)
	}
	resolved := f.disk.Real(location)
	if isRemembered && f.Project != "" && !store.LiesIn(resolved, f.disk.Real(f.Project)) {
		s.warnings = append(s.warnings,
			templates.Problem{Path: f.ManifestPath(), Message: "names templates outside the project, in " + resolved})
	}
	return f.checkNotWalkedFrom(location)
}

func (n finder) addRepository(s *sources, f *folder, url string) error {
	location, err := git.Parse(url)
	if err != nil {
		return err
	}
	name := location.String()
	pinned := ""
	if at := indexOfSource(f.Manifest.Selection, name); at >= 0 && !n.Update {
		pinned = f.Manifest.Sources[at].Commit
	}
	if pinned != "" && !git.IsCommit(pinned) {
		return fmt.Errorf("%s: pins %s to %.80q, which is no commit; run install --update", f.ManifestPath(), name, pinned)
	}
	checkout, isFetched := n.fetched[[2]string{name, pinned}]
	if !isFetched {
		if checkout, err = git.Client(n.Git).Checkout(location, pinned); err != nil {
			return err
		}
		n.fetched[[2]string{name, pinned}] = checkout
	}
	if !s.addOnDisk(f.disk, name, location.Name(), filepath.Join(checkout.Dir, filepath.FromSlash(location.Subfolder))) {
		return fmt.Errorf("%s: the commit %.12s has no %s", name, checkout.Commit, location.Subfolder)
	}
	s.remembered.Sources[indexOfSource(s.remembered, name)].Commit = checkout.Commit
	for _, link := range checkout.Removed {
		s.skipped = append(s.skipped, templates.Problem{Path: link, Message: "a link that leaves the repository"})
	}
	if f.Project != "" && len(n.Templates) == 0 && strings.HasPrefix(name, "file:") {
		s.warnings = append(s.warnings,
			templates.Problem{Path: f.ManifestPath(), Message: "names templates outside the project, in " + name})
	}
	return nil
}

// rememberedName keeps absolute paths out of a project's manifest, so that it holds in another clone.
func rememberedName(location, project string) (string, error) {
	if project == "" {
		return filepath.ToSlash(location), nil
	}
	relative, err := filepath.Rel(project, location)
	if err != nil {
		return "", fmt.Errorf("%s: has no path from the project %s; copy the templates into the project", location, project)
	}
	if relative == templates.BuiltinName || git.IsURL(relative) {
		return "./" + filepath.ToSlash(relative), nil
	}
	return filepath.ToSlash(relative), nil
}

// locate gives the place of a remembered path. A relative one has none outside a project.
func (f *folder) locate(name string) (location string, isKnown bool) {
	location = filepath.FromSlash(name)
	if filepath.IsAbs(location) || os.IsPathSeparator((location + " ")[0]) {
		return location, true
	}
	return filepath.Join(f.Project, location), f.Project != ""
}

func (f *folder) errOwnOutput(location string) error {
	return fmt.Errorf("%s: holds %s's own agents, which cannot be templates and output at once; "+
		"copy them elsewhere, name another --host, or use effort-sync --include", location, f.Host.Title)
}

// checkNotWalkedFrom refuses an install over its own templates, which uninstall would then delete.
func (f *folder) checkNotWalkedFrom(location string) error {
	within, err := filepath.Rel(f.disk.Real(location), f.realAgents)
	isWalked := err == nil && (within == "." || !strings.Contains("/"+filepath.ToSlash(within), "/."))
	if isWalked && strings.HasSuffix(f.Host.Suffix, ".md") {
		return f.errOwnOutput(location)
	}
	return nil
}

// checkNoneIsOutput is checkNotWalkedFrom for single templates: links, and TOML beside the markdown that it is made of.
func (f *folder) checkNoneIsOutput(set templates.Set) error {
	links := map[string]bool{}
	for _, link := range set.Links {
		links[link] = true
	}
	for _, t := range set.Templates {
		location, isKnown := f.locate(t.Path)
		if !isKnown || !links[t.Path] && !strings.EqualFold(path.Ext(t.Path), ".toml") {
			continue
		}
		resolved := f.disk.Real(location)
		if filepath.Dir(resolved) == f.realAgents && strings.HasSuffix(resolved, f.Host.Suffix) {
			return f.errOwnOutput(location)
		}
	}
	return nil
}

// agentOfTemplate lets an invalid effort or tier fall through, with a warning.
func agentOfTemplate(t templates.Template) (resolver.Agent, []templates.Problem) {
	var warnings []templates.Problem
	warn := func(key string, value templates.Value, err error) {
		if err != nil && value.Line > 0 {
			message := fmt.Sprintf("%s: ignored: %v", key, err)
			warnings = append(warnings, templates.Problem{Path: t.Path, Line: value.Line, Message: message})
		}
	}
	agent := resolver.Agent{
		Name:     t.Name,
		FileName: t.FileName,
		Template: t.Path,
		Format:   resolver.Runtime(t.Format),
		Model:    resolver.Model(t.Model),
	}
	var err error
	if t.Effort.Line > 0 {
		agent.Effort, err = resolver.ParseEffort(t.Effort.Text)
		warn("effort", t.Effort, err)
	}
	if t.RoutingTier.Line > 0 {
		agent.Tier, err = resolver.ParseWord(t.RoutingTier.Text, resolver.Tiers())
		warn("routing_tier", t.RoutingTier, err)
	}
	return agent, warnings
}

// Agents gives the agents that an install of the selection would write into the target.
func (s Selection) Agents(disk Disk, target Target) ([]resolver.Agent, error) {
	f, err := openFolder(disk, target)
	if err != nil {
		return nil, err
	}
	found, err := newFinder(s).find(f)
	if err != nil {
		return nil, err
	}
	digest := func(t templates.Template) resolver.Agent {
		agent, _ := agentOfTemplate(t)
		return agent
	}
	_, agents, err := templates.Scan(found.list, found.options(), templates.Room{}, digest)
	return agents, err
}
