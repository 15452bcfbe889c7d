package host

import (
	"slices"
	"strings"
	"testing"
)

func TestALayoutLoadsOnlyWhatItsHostWould(t *testing.T) {
	flat := Layout{Folders: []string{"agent", "agents"}, Extension: ".md", SkipsPrefix: []string{"_", "~"}}
	deep := flat
	deep.Subfolders = true
	for path, want := range map[string]struct{ flat, deep bool }{
		"agents/a.md":       {true, true},
		"agent/a_.md":       {true, true},
		"agents/team/a.md":  {false, true},
		"agents/_team/a.md": {false, true},
		"agents/team/_a.md": {false, false},
		"agents/~a.md":      {false, false},
		"agents/a.md.toml":  {false, false},
		"other/a.md":        {false, false},
		"a.md":              {false, false},
	} {
		equal(t, path+", without subfolders", flat.Loads(path), want.flat)
		equal(t, path+", with subfolders", deep.Loads(path), want.deep)
	}
}

func TestTheWinnerOfAClashSortsFirst(t *testing.T) {
	for lastWins, want := range map[bool]string{false: "z/a z/b y/a y/b", true: "z/b z/a y/b y/a"} {
		files := []string{"y/a", "z/b", "y/b", "z/a"}
		slices.SortFunc(files, Layout{Folders: []string{"z", "y"}, LastWins: lastWins}.Compare)
		equal(t, "order", strings.Join(files, " "), want)
	}
}

func TestAHostNamesOrRejectsAFile(t *testing.T) {
	demanding := toy(func(h *Host) { h.ReadName = NamedAndDescribed })
	byPath := toy(func(h *Host) { h.ReadName = func(_ File, path string) (string, string) { return path, "" } })
	for name, c := range map[string]struct {
		host            *Host
		file            File
		name, rejection string
	}{
		"the name key":               {toy(), File{Name: "n"}, "n", ""},
		"the file's name":            {toy(), File{}, "a.b", ""},
		"a rejected key":             {toy(), File{Name: "n", Rejection: "bad key"}, "n", "bad key"},
		"named and described":        {demanding, File{Name: "n", Described: true}, "n", ""},
		"no name":                    {demanding, File{Described: true}, "a.b", "it has no name"},
		"no description":             {demanding, File{Name: "n"}, "n", "it has no description"},
		"the host's reason is first": {demanding, File{Rejection: "bad key"}, "a.b", "it has no name"},
		"the path below the folder":  {byPath, File{}, "team/a.b.agent.md", ""},
	} {
		got, rejection := c.host.NameOf(c.file, "agents/team/a.b.agent.md")
		equal(t, name, []string{got, rejection}, []string{c.name, c.rejection})
	}
}

func movable(h *Host) {
	h.Home = HomeFolder{Path: ".config/toy", Variables: []DirVariable{{Name: "TOY_DIR"}, {Name: "XDG", Within: "toy"}}}
}

func TestTheFirstVariableThatIsSetMovesTheGlobalFolder(t *testing.T) {
	for name, c := range map[string]struct {
		env  map[string]string
		want string
	}{
		"none":       {nil, "/home/u/.config/toy"},
		"the folder": {map[string]string{"TOY_DIR": "/a"}, "/a"},
		"its parent": {map[string]string{"XDG": "/b"}, "/b/toy"},
		"both":       {map[string]string{"TOY_DIR": "/a", "XDG": "/b"}, "/a"},
	} {
		s := machine("", nil, c.env)
		equal(t, name, toy(movable).GlobalDir(s.Home, s.Getenv), native(c.want))
	}
	equal(t, "names", toy(movable).DirVars(), []string{"TOY_DIR", "XDG"})
}

func TestAHostIsPointedAtAFolderByTheFirstVariableThatCan(t *testing.T) {
	direct, parent := DirVariable{Name: "DIR"}, DirVariable{Name: "PARENT", Within: "toy"}
	for name, c := range map[string]struct {
		variables []DirVariable
		dir, want string
	}{
		"no variable":            {nil, "/a/toy", ""},
		"the folder":             {[]DirVariable{direct, parent}, "/a/toy", "DIR=/a/toy"},
		"its parent":             {[]DirVariable{parent, direct}, "/a/toy", "PARENT=/a"},
		"another name":           {[]DirVariable{parent}, "/a/b", ""},
		"another name, then any": {[]DirVariable{parent, direct}, "/a/b", "DIR=/a/b"},
	} {
		h := &Host{Home: HomeFolder{Variables: c.variables}}
		equal(t, name, h.EnvForGlobalDir(native(c.dir)), paths(c.want))
	}
}

func TestEachProjectGetsALayer(t *testing.T) {
	equal(t, "layers", LayersIn(paths("/a/b /a"), ".toy"), []Layer{
		{Dir: native("/a/b/.toy"), Project: native("/a/b")},
		{Dir: native("/a/.toy"), Project: native("/a")},
	})
}
