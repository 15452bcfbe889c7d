package generator

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"gsd-install/generator/entry"
	"gsd-install/generator/git"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/internal/text"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// sources are the templates of one folder, found and ready to be read.
type sources struct {
	remembered entry.Selection
	options    templates.Options
	list       []templates.Source
	dirs       []string // where each lies, or "" for the built-in one
	warnings   []templates.Problem
	skipped    []templates.Problem
	// added is the place of the source that a change adds to, or -1.
	added int
}

// key is equal for two folders that can share one reading of the templates.
func (s sources) key() string {
	return fmt.Sprintf("%s %q", text.JSON(s.remembered), s.dirs)
}

// A finder finds the sources of each folder. It fetches a URL at most once, so that all hosts get the same commit.
type finder struct {
	Selection
	fetched map[[2]string]git.Checkout // by the location and the pin
}

func newFinder(selection Selection) finder { return finder{selection, map[[2]string]git.Checkout{}} }

// find lays the selection over what the folder remembers.
func (n finder) find(f *folder) (sources, error) {
	last, peers, err := n.lastOf(f)
	if err != nil {
		return sources{}, err
	}
	found := sources{added: -1, remembered: entry.Selection{SkipInvalid: *cmp.Or(n.SkipInvalid, &last.SkipInvalid)}}
	if found.remembered.Sources, err = n.listFor(f, last.Sources); err != nil {
		return sources{}, err
	}
	found.options = templates.Options{Only: replaced(nil, n.Only), SkipInvalid: found.remembered.SkipInvalid}
	typed := n.typed(f, found.remembered.Sources)
	for i := range found.remembered.Sources {
		source := &found.remembered.Sources[i]
		choice := templates.Choice{
			Only:    source.Only,
			Exclude: source.Exclude,
			Agents:  source.Agents,
			Removed: source.Removed,
		}
		if choice.IsNew = n.Change != nil && typed[i] != ""; choice.IsNew {
			found.added = i
			choice.Newly = n.Change.Agents
		}
		if choice.IsNew && len(source.Agents)+len(source.Only) == 0 && len(choice.Newly) > 0 {
			choice.Agents = append([]string{"*"}, choice.Newly...)
		}
		found.options.BySource = append(found.options.BySource, choice)
		switch {
		case source.Name == templates.BuiltinName:
			found.list = append(found.list, templates.Builtin())
			found.dirs = append(found.dirs, "")
		case git.IsURL(source.Name):
			source.Commit = n.pinOf(source.Name, slices.Concat(last.Sources, peers))
			err = n.addRepository(&found, f, source, typed[i])
		default:
			err = found.addPath(f, source.Name, typed[i])
		}
		if err != nil {
			return sources{}, err
		}
	}
	return found, nil
}

// lastOf gives what the folder remembers, or else its first peer, and the sources of that peer.
func (n finder) lastOf(f *folder) (last entry.Selection, peers []entry.Source, err error) {
	last = f.Manifest.Selection
	if len(n.Peers) == 0 || f.HasInstall() && n.Change == nil && len(n.Templates) == 0 || n.Peers[0].Dir == f.Dir {
		return last, nil, nil
	}
	peer, err := inventory.Open(f.disk, n.Peers[0])
	if !f.HasInstall() && len(n.Templates) == 0 && (!n.NoDefault || len(f.Manifest.Paths()) == 0) {
		last = peer.Manifest.Selection
	}
	return last, peer.Manifest.Sources, err
}

// typed gives, for each source that the user named in this run, how they wrote it. A URL may hold a password.
func (n finder) typed(f *folder, list []entry.Source) map[int]string {
	given := slices.Clone(n.Templates)
	if n.Change != nil && n.Change.Add != "" {
		given = append(given, n.Change.Add)
	}
	typed := map[int]string{}
	for _, source := range given {
		name, _ := f.sourceName(source) // the list has been made of these
		at := indexOfSource(list, name)
		if list[at].Name != name {
			source = list[at].Name // another spelling must not fetch the source a second time
		}
		typed[at] = source
	}
	return typed
}

func (n finder) pinOf(name string, known []entry.Source) string {
	if at := indexOfSource(known, name); at >= 0 && !n.Update {
		return known[at].Commit
	}
	return ""
}

// addOnDisk adds a folder, or one file. shown starts the paths of its templates.
func (s *sources) addOnDisk(disk store.Disk, shown, location string) bool {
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
	s.list = append(s.list, source)
	s.dirs = append(s.dirs, location)
	return true
}

func (s *sources) addPath(f *folder, name, typed string) error {
	location, isKnown := f.locate(name)
	if !isKnown {
		return fmt.Errorf(
			"%s: names templates within a project; run with --local from that project, or pass --templates",
			f.ManifestPath(),
		)
	}
	if !s.addOnDisk(f.disk, name, location) {
		return fmt.Errorf(
			"%s: is not a folder of templates that can be read; check the path, or name another source",
			location,
		)
	}
	resolved := f.disk.RealPath(location)
	if typed == "" && f.Project != "" && !store.IsInside(resolved, f.disk.RealPath(f.Project)) {
		s.warnings = append(s.warnings,
			templates.Problem{Path: f.ManifestPath(), Message: "names templates outside the project, in " + resolved})
	}
	return f.checkNotWalkedFrom(location)
}

func (n finder) addRepository(s *sources, f *folder, source *entry.Source, typed string) error {
	location, err := git.Parse(cmp.Or(typed, source.Name))
	if err != nil {
		return err
	}
	name, pinned := source.Name, source.Commit
	if pinned != "" && !git.IsCommit(pinned) {
		return fmt.Errorf(
			"%s: holds %s at %.80q, which is no commit; run install --update",
			f.ManifestPath(),
			name,
			pinned,
		)
	}
	checkout, isFetched := n.fetched[[2]string{name, pinned}]
	if !isFetched {
		if checkout, err = n.Git.Checkout(location, pinned); err != nil {
			return err
		}
		n.fetched[[2]string{name, pinned}] = checkout
	}
	if !s.addOnDisk(f.disk, location.Name(), filepath.Join(checkout.Dir, filepath.FromSlash(location.Subfolder))) {
		return fmt.Errorf(
			"%s: the commit %.12s has no %s; name a folder that it has",
			name,
			checkout.Commit,
			location.Subfolder,
		)
	}
	source.Commit = checkout.Commit
	for _, link := range checkout.Removed {
		s.skipped = append(s.skipped, templates.Problem{Path: link, Message: "a link that leaves the repository"})
	}
	if f.Project != "" && typed == "" && strings.HasPrefix(name, "file:") {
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
		return "", fmt.Errorf(
			"%s: has no path from the project %s; copy the templates into the project",
			location,
			project,
		)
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
	within, err := filepath.Rel(f.disk.RealPath(location), f.realAgents)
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
		resolved := f.disk.RealPath(location)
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
func (s Selection) Agents(disk store.Disk, target inventory.Target) ([]resolver.Agent, error) {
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
	_, agents, err := templates.Scan(found.list, found.options, templates.PromptBudget{}, digest)
	return agents, err
}
