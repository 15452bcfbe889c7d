package generator

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/afero"

	"gsd-install/generator/entry"
	"gsd-install/generator/git"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/internal/text"
	"gsd-install/templates"
)

// foundSources are the sources of one folder, located on disk or fetched, and ready for templates.Scan.
type foundSources struct {
	// remembered is the selection to record in the manifest. list and dirs are in the same order as its sources.
	remembered entry.Selection
	options    templates.Options
	list       []templates.Source
	dirs       []string // the folder of each source, or "" for the built-in source
	skipped    []templates.Problem
	// added is the index of the source that the add command names, or -1.
	added int
}

// key returns a string that is the same for two folders if they can share one scan of the templates.
func (s foundSources) key() string {
	return fmt.Sprintf("%s %q", text.JSON(s.remembered), s.dirs)
}

// A sourceFinder finds the sources of each folder. It fetches a URL at most once, so that all hosts get the same
// commit.
type sourceFinder struct {
	Selection
	fetched map[fetchKey]git.Checkout
}

// A fetchKey is the name of a git source, and its pinned commit or "".
type fetchKey struct{ name, pinned string }

func newSourceFinder(selection Selection) sourceFinder {
	return sourceFinder{Selection: selection, fetched: map[fetchKey]git.Checkout{}}
}

// find combines the selection with the one in the folder's manifest, and locates or fetches each source.
func (sf sourceFinder) find(f *folder) (foundSources, error) {
	last, peerSources, err := sf.rememberedSelection(f)
	if err != nil {
		return foundSources{}, err
	}
	sources, err := sf.sourcesFor(f, last.Sources)
	if err != nil {
		return foundSources{}, err
	}
	skipInvalid := last.SkipInvalid
	if sf.SkipInvalid != nil {
		skipInvalid = *sf.SkipInvalid
	}
	found := foundSources{
		remembered: entry.Selection{Sources: sources, SkipInvalid: skipInvalid},
		options:    templates.Options{Only: globsInForce(nil, sf.Only), SkipInvalid: skipInvalid},
		added:      -1,
	}
	typed := sf.typedSources(f, sources)
	for i := range sources {
		source := &sources[i]
		isAdded := sf.Change != nil && typed[i] != ""
		if isAdded {
			found.added = i
		}
		found.options.BySource = append(found.options.BySource, sf.choiceFor(*source, isAdded))
		switch {
		case source.Name == templates.BuiltinName:
			found.list = append(found.list, templates.Builtin())
			found.dirs = append(found.dirs, "")
		case git.IsURL(source.Name):
			source.Commit = sf.pinnedCommit(source.Name, slices.Concat(last.Sources, peerSources))
			err = sf.addRepository(&found, f, source, typed[i])
		default:
			err = sf.addPath(&found, f, source.Name, typed[i])
		}
		if err == nil {
			err = found.settleFolder(f, source, slices.Concat(last.Sources, peerSources))
		}
		if err != nil {
			return foundSources{}, err
		}
	}
	return found, nil
}

// settleFolder limits the source that was found last to a hidden folder, if it has agents only there. That is decided
// when the source is first added, so that what it gives never changes later.
func (s *foundSources) settleFolder(f *folder, source *entry.Source, known []entry.Source) error {
	last := len(s.list) - 1
	if at := indexOfSource(known, source.Name); at >= 0 {
		source.Folder = known[at].Folder
	} else {
		source.Folder = templates.HiddenFolder(s.list[last])
	}
	s.list[last].Folder = source.Folder
	if source.Folder == "" {
		return nil
	}
	return f.checkOutputNotInSource(filepath.Join(s.dirs[last], source.Folder))
}

// choiceFor returns which agents to take from a source. isAdded is true for the source that the add command names.
func (sf sourceFinder) choiceFor(source entry.Source, isAdded bool) templates.Choice {
	choice := templates.Choice{
		Only:    source.Only,
		Exclude: source.Exclude,
		Agents:  source.Agents,
		Removed: source.Removed,
	}
	if !isAdded {
		return choice
	}
	choice.IsNew = true
	choice.JustAdded = sf.Change.Agents
	if takesAllAgents(source) && len(sf.Change.Agents) > 0 {
		// Keep taking every agent, but list the given names too, so that one which matches nothing is reported.
		choice.Agents = append([]string{"*"}, sf.Change.Agents...)
	}
	return choice
}

// rememberedSelection returns the selection to start from. That is the one in the folder's manifest, except that a
// folder with no install may copy the selection of the first peer. If the command can bring new sources to the folder,
// it also returns the sources of that peer, so that a shared source is pinned to the same commit.
func (sf sourceFinder) rememberedSelection(f *folder) (last entry.Selection, peerSources []entry.Source, err error) {
	hasPeer := len(sf.Peers) > 0 && sf.Peers[0].Dir != f.Dir
	keepsItsSources := f.HasInstall() && sf.Change == nil && len(sf.Templates) == 0
	if !hasPeer || keepsItsSources {
		return f.Manifest.Selection, nil, nil
	}
	peer, err := inventory.Open(f.disk, sf.Peers[0])
	if err != nil {
		return entry.Selection{}, nil, err
	}
	if !f.HasInstall() && len(sf.Templates) == 0 && sf.allowsDefaultSources(f) {
		return peer.Manifest.Selection, peer.Manifest.Sources, nil
	}
	return f.Manifest.Selection, peer.Manifest.Sources, nil
}

// typedSources returns each source that the user named in this run, as they typed it, keyed by its index in list. A URL
// is fetched in that form, because it may contain a password that the manifest does not record.
func (sf sourceFinder) typedSources(f *folder, list []entry.Source) map[int]string {
	given := slices.Clone(sf.Templates)
	if sf.Change != nil && sf.Change.Add != "" {
		given = append(given, sf.Change.Add)
	}
	typed := map[int]string{}
	for _, source := range given {
		name, _ := f.sourceName(source) // sourcesFor has already reported any error
		at := indexOfSource(list, name)
		if list[at].Name != name {
			source = list[at].Name // use the recorded spelling, so that the source is not fetched a second time
		}
		typed[at] = source
	}
	return typed
}

// pinnedCommit returns the commit that known records for the source, or "" if the newest commit is to be fetched.
func (sf sourceFinder) pinnedCommit(name string, known []entry.Source) string {
	if at := indexOfSource(known, name); at >= 0 && !sf.Update {
		return known[at].Commit
	}
	return ""
}

// addFromDisk adds the folder or single file at location, and reports whether it could be found. The paths of its
// templates are shown as starting with shown.
func (s *foundSources) addFromDisk(disk store.Disk, shown, location string) bool {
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

// addPath adds a source that is a path. typed is empty if the source comes only from the manifest.
func (sf sourceFinder) addPath(s *foundSources, f *folder, name, typed string) error {
	location, isKnown := f.locate(name)
	if !isKnown {
		return fmt.Errorf(
			"%s: names templates within a project; run with --local from that project, or pass --templates",
			f.ManifestPath(),
		)
	}
	if err := sf.allowSource(f, location, typed); err != nil {
		return err
	}
	if !s.addFromDisk(f.disk, name, location) {
		return fmt.Errorf(
			"%s: is not a folder of templates that can be read; check the path, or name another source",
			location,
		)
	}
	return f.checkOutputNotInSource(location)
}

// addRepository checks out a git source, adds it to s, and sets source.Commit to the commit that it got. typed is empty
// if the source comes only from the manifest.
func (sf sourceFinder) addRepository(s *foundSources, f *folder, source *entry.Source, typed string) error {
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
	if address, err := url.Parse(name); err == nil && address.Scheme == "file" {
		if err := sf.allowSource(f, filepath.FromSlash(address.Path), typed); err != nil {
			return err
		}
	}
	key := fetchKey{name, pinned}
	checkout, isFetched := sf.fetched[key]
	if !isFetched {
		checkout, err = sf.Git.Checkout(location, pinned)
		if err != nil {
			return err
		}
		sf.fetched[key] = checkout
	}
	subfolder := filepath.Join(checkout.Dir, filepath.FromSlash(location.Subfolder))
	if !s.addFromDisk(f.disk, location.Name(), subfolder) {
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
	return nil
}
