package host

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// AgentsFolder is where, in a host's folder, we write agents.
const AgentsFolder = "agents"

// ExtensionName is what our spawn-time extension is called on every host. It must not start with gsd-, since
// gsd-core's installer deletes what does.
const ExtensionName = "live-effort"

// A Layout says where a host looks for agent files, and what it does about two of one name.
type Layout struct {
	// Folders lie in the host's folder. The one that wins a clash comes first.
	Folders    []string
	Subfolders bool
	Extension  string
	// SkipsPrefix lists the starts of file names that the host passes over.
	SkipsPrefix []string
	// LastWins says that, within a folder, the later path in the alphabet wins.
	LastWins bool
	// Merges says that the keys which the winner lacks come through from a loser in another scope.
	Merges bool
	// GSDCoreDirVars has the variables that move gsd-core's install, though the host itself ignores them.
	GSDCoreDirVars []string
}

// Loads says that the host would read a file at this slash-separated path within its folder.
func (l Layout) Loads(relative string) bool {
	folder, within, _ := strings.Cut(relative, "/")
	skipped := slices.ContainsFunc(l.SkipsPrefix, func(prefix string) bool {
		return strings.HasPrefix(path.Base(within), prefix)
	})
	isReached := slices.Contains(l.Folders, folder) && (l.Subfolders || !strings.Contains(within, "/"))
	return isReached && !skipped && strings.HasSuffix(within, l.Extension)
}

// Compare orders two paths within the host's folder so that the winner of a clash comes first.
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

// NameOf gives the name that the host knows an agent file by, and why it would not load the file, if it would not.
func (h *Host) NameOf(file File, relative string) (name, dropped string) {
	_, withinAgents, _ := strings.Cut(relative, "/")
	name, dropped = h.ReadName(file, withinAgents)
	return name, cmp.Or(dropped, file.Rejection)
}

// HomeFolder is the host's folder for the user.
type HomeFolder struct {
	Path      string // within the home folder
	Variables []DirVariable
}

// A DirVariable moves a host's global folder to itself, or to a folder within.
type DirVariable struct{ Name, Within string }

// GlobalDir gives the host's folder for the user.
func (h *Host) GlobalDir(home string, getenv func(string) string) string {
	for _, variable := range h.Home.Variables {
		if dir := getenv(variable.Name); dir != "" {
			return filepath.Join(dir, variable.Within)
		}
	}
	return filepath.Join(home, filepath.FromSlash(h.Home.Path))
}

// DirVars gives the variables that move the global folder, the strongest first.
func (h *Host) DirVars() []string {
	var names []string
	for _, variable := range h.Home.Variables {
		names = append(names, variable.Name)
	}
	return names
}

// PointTo gives the variables that make the host take dir for its global folder: none if none can.
func (h *Host) PointTo(dir string) []string {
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
