package tune

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A secret is a file that no copy may hold, under any name. The zero value is no file.
type secret struct {
	// paths has the slash-separated names that it has had in the repository.
	paths []string
	// blob is the hash of its present content, if the repository has that.
	blob string
}

// secretAt describes the tasks file at a path, which may be outside the repository, or empty. The path has no links in
// it.
func (r Repository) secretAt(path string) (s secret) {
	if path == "" {
		return s
	}
	if blob := r.ask("hash-object", "--no-filters", "--", path); blob != "" && r.ask("cat-file", "-t", blob) != "" {
		s.blob = blob
	}
	names := r.removedTasksFiles()
	root, _ := filepath.EvalSymlinks(r.Root) // if this fails, the file counts as outside
	if relative, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(relative) {
		names = append(names, filepath.ToSlash(relative))
	}
	for _, name := range names {
		former := r.ask("log", "--follow", "--diff-filter=AMR", "--name-only", "--format=", "-z", "--", name)
		s.paths = append(append(s.paths, name), splitAtNUL(former)...)
	}
	s.paths = slices.Compact(slices.Sorted(slices.Values(s.paths)))
	return s
}

// removedTasksFiles returns the tasks files that HEAD has and the working tree lacks, as after a move.
func (r Repository) removedTasksFiles() []string {
	removed := splitAtNUL(r.ask("diff-index", "--diff-filter=D", "--name-only", "-z", "HEAD"))
	return slices.DeleteFunc(removed, func(name string) bool {
		if suffix := strings.ToLower(filepath.Ext(name)); suffix != ".yaml" && suffix != ".yml" {
			return true
		}
		return !regexp.MustCompile(`(?m)^tasks:(?s:.*)\bcheck:`).MatchString(r.ask("cat-file", "blob", "HEAD:"+name))
	})
}

func splitAtNUL(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

// pastHolds reports whether the commit, or one before it, has the secret.
func (r Repository) pastHolds(commit string, s secret) bool {
	byName := append([]string{"log", "-1", "--full-history", "--format=%H", commit, "--"}, s.paths...)
	if len(s.paths) > 0 && r.ask(byName...) != "" {
		return true
	}
	return s.blob != "" && r.ask("log", "-1", "--format=%H", "--find-object="+s.blob, commit) != ""
}

// pathsIn returns the names that the secret has in a listing from git ls-tree -r -z.
func (s secret) pathsIn(listing string) (paths []string) {
	for entry := range strings.SplitSeq(listing, "\x00") {
		details, path, _ := strings.Cut(entry, "\t")
		if slices.Contains(s.paths, path) || s.blob != "" && strings.HasSuffix(details, " "+s.blob) {
			paths = append(paths, path)
		}
	}
	return paths
}
