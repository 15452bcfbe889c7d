package tune

import (
	"path/filepath"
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

// secretAt describes the file at a path, which may be outside the repository's root. Neither may have links in it.
func (r Repository) secretAt(root, path string) (s secret) {
	if blob := r.ask("hash-object", "--no-filters", "--", path); blob != "" && r.ask("cat-file", "-t", blob) != "" {
		s.blob = blob
	}
	if relative, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(relative) {
		name := filepath.ToSlash(relative)
		former := r.ask("log", "--follow", "--diff-filter=AMR", "--name-only", "--format=", "-z", "--", name)
		s.paths = append(strings.FieldsFunc(former, func(r rune) bool { return r == 0 }), name)
		s.paths = slices.Compact(slices.Sorted(slices.Values(s.paths)))
	}
	return s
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
