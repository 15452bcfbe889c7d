package inventory

import (
	"io/fs"
	"maps"
	"slices"
	"testing"

	"github.com/spf13/afero"

	"gsd-install/generator/entry"
	"gsd-install/generator/store"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/internal/testkit"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// spareAt is a watcher that only knows where the spare is.
type spareAt struct {
	store.Watcher
	path string
}

func (s spareAt) SpareOf(string) string { return s.path }

func TestOpenRecoversWhatReachedTheDisk(t *testing.T) {
	const manifest, pending = "home/" + store.ManifestName, "home/" + store.PendingName
	listing := func(names ...string) string { return inMemory(t, nil).manifestOf(names...).Encode() }
	a, b, gone := "agents/a.md", "agents/b.md", "agents/gone.md"
	for name, c := range map[string]struct {
		files           tree
		ours, abandoned []string
		recovered       bool
		err             string
	}{
		"no manifest": {},
		"a manifest":  {files: tree{manifest: listing("a")}, ours: []string{a}},
		"a killed run": {
			files: tree{manifest: listing("a"), pending: listing("b", "gone")},
			ours:  []string{a, b}, abandoned: []string{b, gone}, recovered: true,
		},
		"a run killed before it wrote":   {files: tree{pending: listing("gone")}, abandoned: []string{gone}},
		"an incomplete pending manifest": {files: tree{pending: listing("a")[:40]}},
		"a lost manifest with a spare":   {files: tree{"spare": listing("b")}, ours: []string{b}, recovered: true},
		"a spare and a killed run": {
			files: tree{"spare": listing("b"), pending: listing("gone")},
			ours:  []string{b}, abandoned: []string{gone}, recovered: true,
		},
		"a spare beside a manifest": {files: tree{manifest: listing("a"), "spare": listing("b")}, ours: []string{a}},
		"a damaged manifest":        {files: tree{manifest: "{", pending: listing("a")}, err: store.ManifestName},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, c.files)
			x.write(tree{"home/" + a: agent("a"), "home/" + b: agent("b")})
			folder, err := Open(store.Watch(x.disk, spareAt{path: x.path("spare")}), x.target("home"))
			wantError(t, err, c.err)
			equal(t, "ours", slices.Sorted(maps.Keys(folder.Manifest.Agents)), c.ours)
			equal(t, "Abandoned", slices.Sorted(slices.Values(folder.PendingPaths)), c.abandoned)
			equal(t, "IsRecovered", folder.IsRecovered, c.recovered)
		})
	}
}

func TestARecoveryFailsOnAFileThatItCannotRead(t *testing.T) {
	x := inMemory(t, tree{"home/agents/a.md": agent("a")})
	x.write(tree{"home/" + store.PendingName: x.manifestOf("a", "b").Encode()})
	x.spy(map[string]error{"a.md": fs.ErrPermission})
	_, err := Open(x.disk, x.target("home"))
	wantError(t, err, "permission denied")
}

func TestGSDCoresManifestListsItsAgents(t *testing.T) {
	for name, c := range map[string]struct {
		content, err string
		want         map[string]string
	}{
		"only agent files":  {`{"files": {"agents/a.md": "1", "commands/b.md": "2"}}`, "", tree{"agents/a.md": "1"}},
		"no hash":           {`{"files": {"agents/a.md": null}}`, "", tree{"agents/a.md": "unknown"}},
		"a byte order mark": {"\ufeff" + `{"files": {"agents/a.md": "1"}}`, "", tree{"agents/a.md": "1"}},
		"cut short":         {`{"files": {"agents/a.md": "1"`, "it is not JSON", nil},
	} {
		t.Run(name, func(t *testing.T) {
			folder := inMemory(t, tree{"home/" + GSDCoreManifest: c.content}).open()
			wantError(t, folder.GSDCoreErr, c.err)
			equal(t, "files", folder.GSDCoreFiles, c.want)
		})
	}
}

func TestOnGeminiTheEffortComesFromTheSettings(t *testing.T) {
	for name, c := range map[string]struct {
		level            resolver.Effort
		claimed          []string
		effort, original string
	}{
		"no item":               {},
		"the user's item":       {level: "low", effort: "low", original: "low"},
		"our item":              {level: "low", claimed: []string{"a"}, effort: "low"},
		"another agent's claim": {level: "low", claimed: []string{"b"}, effort: "low", original: "low"},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, tree{"home/agents/a.md": agent("a")})
			x.host = hosts.ForRuntime("gemini")
			items := string(text.JSON(x.host.SettingsItems("a", c.level)))
			x.write(tree{"home/settings.json": `{"modelConfigs": {"customOverrides": ` + items + `}}`})
			folder := x.open()
			folder.ClaimItems(c.claimed)
			found := testkit.Must(folder.ReadForEdit([]string{"agents/a.md"}))[0]
			equal(t, "efforts", []string{found.File.Effort, found.Original.Effort}, []string{c.effort, c.original})
			equal(t, "HasEffort", found.File.HasEffort, c.effort != "")
			equal(t, "recorded", len(folder.Manifest.Lists) == 1, c.effort != c.original)
		})
	}
}

func TestAgentFilesAreThoseThatTheHostLoads(t *testing.T) {
	files := tree{
		"home/agents/a.md": "", "home/agents/_b.md": "", "home/agents/c.txt": "", "home/agents/x/y/d.md": "",
		"home/agents/.gsd-install-agents.tmp/e.md": "", "home/agent/f.md": "",
	}
	agents := []string{"agents"}
	for name, c := range map[string]struct {
		layout host.Layout
		want   []string
	}{
		"one folder": {host.Layout{Folders: agents}, []string{"agents/_b.md", "agents/a.md"}},
		"subfolders": {
			host.Layout{Folders: agents, Subfolders: true}, []string{"agents/_b.md", "agents/a.md", "agents/x/y/d.md"},
		},
		"a skipped prefix": {host.Layout{Folders: agents, SkipsPrefix: []string{"_"}}, []string{"agents/a.md"}},
		"other folders":    {host.Layout{Folders: []string{"gone", "agent"}}, []string{"agent/f.md"}},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, files)
			x.host.Layout = c.layout
			x.host.Layout.Extension = ".md"
			paths := testkit.Must(AgentFiles(x.disk, x.target("home")))
			equal(t, "files", slices.Sorted(slices.Values(paths)), c.want)
		})
	}
}

func TestEachLinkedFolderIsSearchedOnce(t *testing.T) {
	x := onDisk(t, tree{
		"home/agents/a.md": "", "home/agents/loop": "-> home/agents", "home/agents/team": "-> shared",
		"shared/b.md": "", "shared/again": "-> shared",
	})
	paths := testkit.Must(AgentFiles(x.disk, x.target("home")))
	equal(t, "files", slices.Sorted(slices.Values(paths)), []string{"agents/a.md", "agents/team/b.md"})
}

func TestOnlyAnUnreadableAgentsFolderIsAnError(t *testing.T) {
	for folder, want := range map[string]string{"agents": "permission denied", "team": ""} {
		x := inMemory(t, tree{"home/agents/team/a.md": ""})
		x.spy(map[string]error{folder: fs.ErrPermission})
		_, err := ListFiles(x.disk, x.target("home"))
		wantError(t, err, want)
	}
}

// A crowdedFs has the same names in every folder.
type crowdedFs struct {
	afero.Fs
	names []string
}

type crowdedFolder struct {
	afero.File
	names []string
}

func (c crowdedFs) OpenFile(string, int, fs.FileMode) (afero.File, error) {
	return crowdedFolder{names: c.names}, nil
}

func (c crowdedFolder) Readdirnames(int) ([]string, error) { return c.names, nil }
func (crowdedFolder) Close() error                         { return nil }

func TestAFolderMayHave200000Files(t *testing.T) {
	for count, want := range map[int]string{200_000: "", 200_001: "more than the limit"} {
		disk := store.Disk{Fs: crowdedFs{names: slices.Repeat([]string{"a.md"}, count)}}
		_, err := FilesBelow(disk, "agents", ".md", true)
		wantError(t, err, want)
	}
}

func TestMarkersAndHasInstallTellWhatIsInAFolder(t *testing.T) {
	installed := inMemory(t, nil).manifestOf("a")
	adopted := inMemory(t, nil).manifestOf()
	adopted.Adoptions = adopt(entry.ByConfig)
	for name, c := range map[string]struct {
		file, content string
		markers       Markers
		hasInstall    bool
	}{
		"nothing":            {"file", "", Markers{}, false},
		"an install":         {store.ManifestName, installed.Encode(), Markers{Ours: true}, true},
		"only an adoption":   {store.ManifestName, adopted.Encode(), Markers{Ours: true}, false},
		"a damaged manifest": {store.ManifestName, "{", Markers{Ours: true}, true},
		"no source left":     {store.ManifestName, `{"sources": [],` + adopted.Encode()[1:], Markers{Ours: true}, false},
		"a dangling link":    {store.ManifestName, "-> gone", Markers{Ours: true}, true},
		"a killed run":       {store.PendingName, installed.Encode(), Markers{Unfinished: true}, false},
		"gsd-core":           {GSDCoreManifest, "{}", Markers{GSDCore: true}, false},
	} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, tree{"home/" + c.file: c.content})
			equal(t, "Markers", x.target("home").Markers(x.disk), c.markers)
			equal(t, "HasInstall", x.target("home").HasInstall(x.disk), c.hasInstall)
		})
	}
}

func TestTwoHostsMayNotLoadEachOthersFiles(t *testing.T) {
	const manifest = "other/" + store.ManifestName
	sharedAgents := tree{manifest: "", "other/agents/a": "", "home/agents": "-> other/agents"}
	for name, c := range map[string]struct {
		files       tree
		other       resolver.Runtime
		pair, apart bool // whether CheckPair and CheckNotShared refuse
	}{
		"separate folders":          {tree{manifest: ""}, "kilo", false, false},
		"one folder":                {tree{manifest: "", "home": "-> other"}, "codex", true, true},
		"one agents folder":         {sharedAgents, "kilo", true, true},
		"files of another kind":     {sharedAgents, "codex", false, false},
		"the other has no install":  {tree{"other/file": "", "home": "-> other"}, "kilo", true, false},
		"the same host":             {sharedAgents, "claude", true, false},
		"folders that are unusable": {tree{"home": "a file", "other": "-> gone"}, "kilo", false, false},
	} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, c.files)
			target := Target{Host: hosts.ForRuntime("claude"), Dir: x.path("home")}
			other := Target{Host: hosts.ForRuntime(c.other), Dir: x.path("other")}
			equal(t, "CheckPair refuses", CheckPair(x.disk, target, other) != nil, c.pair)
			equal(t, "CheckApart refuses", target.CheckNotShared(x.disk, []Target{other}) != nil, c.apart)
		})
	}
}
