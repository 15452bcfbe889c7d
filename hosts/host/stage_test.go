package host

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gsd-install/internal/sieve"
)

// newStage returns a stage below /root for a host that starts in the first upward folder. A file is a link if its name
// starts with "link".
func newStage(upward string, files, env map[string]string) *Stage {
	s := machine(upward, files, env)
	isLink := func(path string) bool { return strings.HasPrefix(filepath.Base(path), "link") }
	return &Stage{Surroundings: s, Start: s.Upward[0], Root: native("/root"), IsLink: isLink}
}

// staging returns a change that gives a host this Stage function.
func staging(stage func(*Stage)) func(*Host) { return func(h *Host) { h.Stage = stage } }

func stagesNothing(h *Host) { h.Stage = func(*Stage) {} }

// stagedFiles returns the stage's files with slashes in their paths and contents.
func stagedFiles(s *Stage) map[string]string {
	files := map[string]string{}
	for path, content := range s.Files {
		files[filepath.ToSlash(path)] = filepath.ToSlash(content)
	}
	return files
}

func TestEveryPathHasAPlaceBelowTheStagesRoot(t *testing.T) {
	for path, want := range map[string]string{
		"/home/u":           "/root/home",
		"/home/u/.toy/a":    "/root/home/.toy/a",
		"/home/user/a":      "/root/disk/home/user/a",
		"/home/u/../v":      "/root/disk/home/v",
		"/etc/a":            "/root/disk/etc/a",
		"/../../a":          "/root/disk/a",
		"../../../relative": "/root/disk/relative",
	} {
		equal(t, path, newStage("/p", nil, nil).StagedPath(native(path)), native(want))
	}
}

func TestAStageHasJustEnoughOfTheRepository(t *testing.T) {
	const head = "ref: refs/heads/main\n"
	for start, want := range map[string]map[string]string{
		"/p": {"/root/disk/p/.keep": ""},
		"/main/a": {
			"/root/disk/main/a/.keep":            "",
			"/root/disk/main/.git/HEAD":          head,
			"/root/disk/main/.git/objects/.keep": "",
			"/root/disk/main/.git/refs/.keep":    "",
		},
		"/w/tree": {
			"/root/disk/w/tree/.keep":                         "",
			"/root/disk/w/tree/.git":                          "gitdir: /root/disk/main/.git/worktrees/staged\n",
			"/root/disk/main/.git/HEAD":                       head,
			"/root/disk/main/.git/objects/.keep":              "",
			"/root/disk/main/.git/refs/.keep":                 "",
			"/root/disk/main/.git/worktrees/staged/HEAD":      head,
			"/root/disk/main/.git/worktrees/staged/commondir": "../..\n",
			"/root/disk/main/.git/worktrees/staged/gitdir":    "/root/disk/w/tree/.git\n",
		},
	} {
		s := newStage(start, checkouts(), nil)
		s.Build(toy(stagesNothing))
		equal(t, start, stagedFiles(s), want)
	}
}

func TestTheHostIsPointedAtItsStagedGlobalFolder(t *testing.T) {
	for name, c := range map[string]struct {
		env             map[string]string
		globalDir, want string
	}{
		"the usual folder":    {nil, "/home/u/.config/toy", ""},
		"moved by a variable": {map[string]string{"XDG": "/x"}, "/x/toy", "XDG=/root/disk/x"},
		"moved by a flag":     {nil, "/home/u/flag", "TOY_DIR=/root/home/flag"},
	} {
		s := newStage("/", nil, c.env)
		s.GlobalDir = native(c.globalDir)
		s.Build(toy(movable, stagesNothing))
		equal(t, name, s.Env, paths(c.want))
	}
}

func TestSkillsAreStagedOnlyOnRequest(t *testing.T) {
	for hasSkills, want := range map[bool][]string{false: {"agents"}, true: {"agents", "skills"}} {
		var calls []string
		s := newStage("/p", nil, nil)
		s.HasSkills = hasSkills
		s.Build(toy(func(h *Host) {
			h.Stage = func(*Stage) { calls = append(calls, "agents") }
			h.StageSkills = func(*Stage) { calls = append(calls, "skills") }
		}))
		equal(t, "calls", calls, want)
	}
}

func TestAStageLooksInEveryFolderThatAHostMightUse(t *testing.T) {
	files := checkouts()
	for _, path := range []string{"/w/tree/.alt/a", "/w/.toy/a", "/home/u/.toy/a", "/home/u/.alt/a", "/main/.toy/a"} {
		files[path] = "x"
	}
	s := newStage("/w/tree/a /w/tree /w", files, nil)
	equal(t, "bases", s.Bases(), paths("/w/tree/a /w/tree /w /home/u /main/a /main"))
	equal(t, "folders", s.Folders(".toy", ".alt"), paths("/home/u/.toy /w/tree/.alt /w/.toy /home/u/.alt /main/.toy"))

	files["/main/inner/.git"] = "gitdir: ../.git/worktrees/tree"
	s = newStage("/main/inner /main", files, nil)
	equal(t, "a worktree inside its main checkout", s.Bases(), paths("/main/inner /main /home/u"))
}

func TestAgentFilesAreStagedAsSafeCopies(t *testing.T) {
	s := newStage("/p", map[string]string{
		"/p/agents/a.md":         "---\nname: a\neffort: low\nhooks: SECRET\n---\n",
		"/p/agents/team/link.md": "---\nname: b\n---\n",
		"/p/agents/broken.md":    "SECRET",
		"/p/agents/notes.txt":    "SECRET",
	}, nil)
	s.Build(toy(stagesEffort, staging(func(s *Stage) {
		s.Agents(native("/p/agents"))
		s.Agents(native("/p/missing"))
		s.Agents(native("/p/missing.md"))
	})))
	equal(t, "files", stagedFiles(s), map[string]string{
		"/root/disk/p/.keep":               "",
		"/root/disk/p/agents/.keep":        "",
		"/root/disk/p/agents/a.md":         "---\neffort: low\nname: a\n---\n",
		"/root/disk/p/agents/broken.md":    "This is no agent.\n",
		"/root/disk/p/agents/team/.keep":   "",
		"/root/disk/p/agents/team/link.md": "---\nname: b\n---\n",
	})
	equal(t, "left out", s.LeftOut[native("/p/agents/a.md")], []string{"hooks"})
	maps.DeleteFunc(s.Links, func(_ string, isLink bool) bool { return !isLink })
	equal(t, "links", slices.Collect(maps.Keys(s.Links)), paths("/root/disk/p/agents/team/link.md"))
}

func TestACycleOfLinksIsFollowedOnlyEightFoldersDeep(t *testing.T) {
	s := newStage("/p", nil, nil)
	s.ReadDirNames = func(dir string) []string {
		if strings.Count(dir, "loop") > 20 {
			return nil
		}
		return []string{"loop"}
	}
	s.Build(toy(staging(func(s *Stage) { s.Agents(native("/p")) })))
	equal(t, "folders, including the top one", len(s.Files), 9)
}

func TestAFullStageEntersNoMoreFolders(t *testing.T) {
	s := newStage("/p", map[string]string{"/a/x.md": "x", "/b/x.md": "x"}, nil)
	s.Build(toy(stagesNothing))
	for i := 0; len(s.Files) < 200_000; i++ {
		s.Files[strconv.Itoa(i)] = ""
	}
	s.Agents(native("/a"))
	s.Agents(native("/b"))
	equal(t, "the agents that were staged", slices.Collect(maps.Keys(s.LeftOut)), paths("/a/x.md"))
}

func TestStagedJSONHasOnlyAllowedKeysAndTheOriginalsFaults(t *testing.T) {
	const notStaged = "(not staged)"
	for name, c := range map[string]struct {
		content string
		amend   func(original, kept sieve.Object)
		want    string
	}{
		"an allowed key":        {content: `{"level": "low", "token": "SECRET"}`, want: `{"level":"low"}`},
		"a value that is a URL": {content: `{"level": "https://SECRET"}`, want: `{"level":"w1://w2"}`},
		"a comment":             {content: `{"level": "low" /* SECRET */}`, want: "// a comment\n" + `{"level":"low"}`},
		"a trailing comma":      {content: `{"level": "low",}`, want: `{"level":"low",}`},
		"both":                  {content: `{"level": "low",} // SECRET`, want: "// a comment\n" + `{"level":"low",}`},
		"a comma after nothing": {content: `{"token": "SECRET",}`, want: `{}`},
		"a syntax error":        {content: `{"level": SECRET}`, want: "{broken"},
		"not an object":         {content: `["SECRET"]`, want: "{broken"},
		"a blank file":          {content: " \n", want: notStaged},
		"amended": {
			content: `{"token": "SECRET"}`,
			amend:   func(original, kept sieve.Object) { kept["count"] = len(original) },
			want:    `{"count":1}`,
		},
	} {
		s := newStage("/p", map[string]string{"/p/s.json": c.content}, nil)
		s.Build(toy(staging(func(s *Stage) { s.JSON(native("/p/s.json"), sieve.Allow("level"), c.amend) })))
		got, isStaged := s.Files[native("/root/disk/p/s.json")]
		if !isStaged {
			got = notStaged
		}
		equal(t, name, got, c.want)
	}
}

func TestOnlyNamedVariablesThatAreSetAreStaged(t *testing.T) {
	env := map[string]string{"LEVEL": "low", "URL": "https://SECRET", "KEY": "SECRET", "FILE": "../c.json"}
	s := newStage("/home/u/p", nil, env)
	s.Variables("LEVEL", "URL", "UNSET")
	equal(t, "a path", s.PathVariable("FILE"), native("/home/u/c.json"))
	equal(t, "no path", s.PathVariable("UNSET"), "")
	equal(t, "entries", s.Env, []string{"LEVEL=low", "URL=w1://w2", native("FILE=/root/home/c.json")})
}
