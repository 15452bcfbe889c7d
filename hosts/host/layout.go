package host

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// AgentsFolder is the subfolder of a host's folder to which we write agents.
const AgentsFolder = "agents"

// ExtensionName is the name of our extension on every host. It must not start with gsd-, because gsd-core's installer
// deletes files that do.
const ExtensionName = "live-effort"

// A Layout describes where a host looks for agent files, and what it does when two agents have the same name, which is
// called a clash.
type Layout struct {
	// Folders lists the subfolders of the host's folder that it searches. An earlier one wins a clash. The default is
	// just AgentsFolder.
	Folders []string
	// Subfolders reports whether the host also searches below those folders.
	Subfolders bool
	// Extension is the ending that a file's name must have for the host to load it. The default is Host.Suffix.
	Extension string
	// SkipsPrefix lists prefixes that make the host ignore a file whose name starts with one.
	SkipsPrefix []string
	// LastWins reports whether, in a clash within one of Folders, the path that sorts last wins. Otherwise the first
	// does.
	LastWins bool
	// Merges reports whether the winner of a clash inherits the keys that it lacks from a loser in another scope.
	// See also Host.ReplacesByFileName.
	Merges bool
	// GSDCoreDirVars lists the environment variables that move gsd-core's install, although the host ignores them.
	GSDCoreDirVars []string
}

// Loads reports whether the host would read a file at this slash-separated path, which is relative to its folder.
func (l Layout) Loads(relative string) bool {
	folder, within, _ := strings.Cut(relative, "/")
	if !slices.Contains(l.Folders, folder) {
		return false
	}
	if !l.Subfolders && strings.Contains(within, "/") {
		return false
	}
	isSkipped := slices.ContainsFunc(l.SkipsPrefix, func(prefix string) bool {
		return strings.HasPrefix(path.Base(within), prefix)
	})
	return !isSkipped && strings.HasSuffix(within, l.Extension)
}

// Compare orders two paths that are relative to the host's folder, so that the winner of a clash sorts first.
func (l Layout) Compare(a, b string) int {
	folderA, _, _ := strings.Cut(a, "/")
	folderB, _, _ := strings.Cut(b, "/")
	switch {
	case folderA != folderB:
		return slices.Index(l.Folders, folderA) - slices.Index(l.Folders, folderB)
	case l.LastWins:
		return strings.Compare(b, a)
	}
	return strings.Compare(a, b)
}

// NameOf returns the name by which the host knows the agent in a file, whose path is relative to the host's folder. If
// the host would not load the file, it also returns the reason.
func (h *Host) NameOf(file File, relative string) (name, rejection string) {
	_, withinAgents, _ := strings.Cut(relative, "/")
	name, rejection = h.ReadName(file, withinAgents)
	return name, cmp.Or(rejection, file.Rejection)
}

// defaultReadName is the default for Host.ReadName.
func defaultReadName(file File, withinAgents string) (name, rejection string) {
	return cmp.Or(file.Name, StemOf(withinAgents)), ""
}

// NamedAndDescribed is a Host.ReadName for a host that loads a file only if it has both a name and a description.
func NamedAndDescribed(file File, withinAgents string) (name, rejection string) {
	switch {
	case file.Name == "":
		return StemOf(withinAgents), "it has no name"
	case !file.Described:
		return file.Name, "it has no description"
	}
	return file.Name, ""
}

// StemOf returns the last element of a slash-separated path, without its extension and without ".agent" before that.
func StemOf(file string) string {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return strings.TrimSuffix(stem, ".agent")
}

// A HomeFolder locates a host's global folder.
type HomeFolder struct {
	// Path is the folder's usual place. It is slash-separated, and relative to the user's home folder.
	Path string
	// Variables lists the environment variables that move the folder. The first one that is set wins.
	Variables []DirVariable
}

// A DirVariable is an environment variable that moves a host's global folder.
type DirVariable struct {
	Name string
	// Within is the name of the global folder, if the variable names its parent, as XDG_CONFIG_HOME does. It is empty if
	// the variable names the global folder itself.
	Within string
}

// GlobalDir returns the host's global folder for a user with this home folder and environment.
func (h *Host) GlobalDir(home string, getenv func(string) string) string {
	for _, variable := range h.Home.Variables {
		if dir := getenv(variable.Name); dir != "" {
			return filepath.Join(dir, variable.Within)
		}
	}
	return filepath.Join(home, filepath.FromSlash(h.Home.Path))
}

// DirVars returns the names of the variables that move the global folder, the strongest first.
func (h *Host) DirVars() []string {
	var names []string
	for _, variable := range h.Home.Variables {
		names = append(names, variable.Name)
	}
	return names
}

// EnvForGlobalDir returns the environment entries, as NAME=value, that make the host use dir as its global folder. It
// returns nil if no variable can do that.
func (h *Host) EnvForGlobalDir(dir string) []string {
	for _, variable := range h.Home.Variables {
		switch variable.Within {
		case "":
			return []string{variable.Name + "=" + dir}
		case filepath.Base(dir):
			return []string{variable.Name + "=" + filepath.Dir(dir)}
		}
	}
	return nil
}
