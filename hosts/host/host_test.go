package host

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"gsd-install/internal/testkit"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// toy returns a made-up host with Markdown agents and the levels low, medium and high, after applying the changes.
func toy(changes ...func(*Host)) *Host {
	h := Host{
		ID:      "toy",
		Title:   "Toy",
		Suffix:  ".md",
		Home:    HomeFolder{Path: ".toy"},
		Format:  Markdown{},
		Carrier: FileKey("effort"),
		Models:  Models{DefaultLadder: ladder("low medium high")},
	}
	for _, change := range changes {
		change(&h)
	}
	return Define(h)
}

func needsModel(h *Host)    { h.Carrier.NeedsModel = true }
func takesNoEffort(h *Host) { h.Carrier = Carrier{} }
func usesSettings(h *Host)  { h.Carrier.Channel = InSettings }
func hasNoFiles(h *Host)    { h.Format = nil }
func knowsNoLevels(h *Host) { h.Models.DefaultLadder = nil }

// hasModelRules makes the host accept more levels for "big", and send fewer to "old" and none to "tiny".
func hasModelRules(h *Host) {
	h.Models.Accepts = []ModelRule{Rule("huge big*", ladder("low high max")), Rule("big-2", ladder("low"))}
	h.Models.Sends = []ModelRule{Rule("old", ladder("low medium")), Rule("tiny", nil)}
}

// isStrict makes the host refuse high on its usual model, and send "ultra" as high.
func isStrict(h *Host) {
	h.Models.Usual = "usual"
	h.Models.Strict = func(level resolver.Effort, model resolver.Model) resolver.Effort {
		switch {
		case level == "ultra":
			return resolver.High
		case level == resolver.High && model == "usual":
			return ""
		}
		return level
	}
}

func ladder(levels string) resolver.Ladder {
	var result resolver.Ladder
	for level := range strings.FieldsSeq(levels) {
		result = append(result, resolver.Effort(level))
	}
	return result
}

func configOf(t *testing.T, content string) *resolver.Config {
	t.Helper()
	config := testkit.Config(content, "toy")
	if len(config.Warnings) > 0 {
		t.Fatal(config.Warnings)
	}
	return config
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

// native converts a slash-separated path to the system's form.
func native(path string) string { return filepath.FromSlash(path) }

// paths returns the native form of each path in a space-separated list, or nil if there is none.
func paths(list string) []string {
	var result []string
	for path := range strings.FieldsSeq(list) {
		result = append(result, native(path))
	}
	return result
}

// machine returns the surroundings of a user whose home is /home/u, with these files and variables. The host starts in
// the first of the space-separated upward folders.
func machine(upward string, files, env map[string]string) Surroundings {
	nameOf := func(path string) string { return strings.TrimPrefix(filepath.ToSlash(path), "/") }
	disk := fstest.MapFS{}
	for path, content := range files {
		disk[nameOf(path)] = &fstest.MapFile{Data: []byte(content)}
	}
	return Surroundings{
		Home:      native("/home/u"),
		GlobalDir: native("/home/u/.toy"),
		Upward:    paths(upward),
		Getenv:    func(name string) string { return env[name] },
		ReadFile: func(path string) []byte {
			content, err := fs.ReadFile(disk, nameOf(path))
			if err != nil {
				return nil
			}
			return content
		},
		ReadDirNames: func(dir string) []string {
			entries, _ := fs.ReadDir(disk, nameOf(dir))
			var names []string
			for _, entry := range entries {
				names = append(names, entry.Name())
			}
			return names
		},
	}
}

func TestDefineFillsInTheDefaults(t *testing.T) {
	h := toy()
	equal(t, "layout", h.Layout, Layout{Folders: []string{"agents"}, Extension: ".md"})
	equal(t, "own formats", h.OwnFormats, []resolver.Runtime{"toy"})
	equal(t, "name", h.NameFor(templates.Template{Name: "A b"}), "A b")
	equal(t, "accepts a model", h.AcceptsModel("any"), false)
	equal(t, "can probe", h.CanProbe(), false)
	equal(t, "started", h.Probe.Started("anything"), false)
	equal(t, "complaints", h.Probe.Complaints("anything"), nil)
	equal(t, "reaches", h.Probe.Reaches("any"), true)
	equal(t, "level of a budget", h.Probe.LevelOfBudget(1024), "")
	equal(t, "timeout", h.Probe.Timeout, 30*time.Second)
}

func TestDefineKeepsWhatAHostFilledIn(t *testing.T) {
	layout := Layout{Folders: []string{"roles"}, Extension: ".txt"}
	h := toy(func(h *Host) {
		h.Layout = layout
		h.OwnFormats = []resolver.Runtime{"other"}
		h.Probe = Probe{
			Command:       func(ProbeRun) (args, env []string) { return nil, nil },
			Started:       func(string) bool { return true },
			Complaints:    strings.Fields,
			Reaches:       func(resolver.Model) bool { return false },
			LevelOfBudget: func(int) resolver.Effort { return resolver.Low },
			Timeout:       time.Minute,
		}
	})
	equal(t, "layout", h.Layout, layout)
	equal(t, "own formats", h.OwnFormats, []resolver.Runtime{"other"})
	equal(t, "can probe", h.CanProbe(), true)
	equal(t, "started", h.Probe.Started(""), true)
	equal(t, "complaints", h.Probe.Complaints("bad"), []string{"bad"})
	equal(t, "reaches", h.Probe.Reaches("any"), false)
	equal(t, "level of a budget", h.Probe.LevelOfBudget(1024), resolver.Low)
	equal(t, "timeout", h.Probe.Timeout, time.Minute)
}

func TestAFileKeyIsAlsoTheParameterThatQueriesShow(t *testing.T) {
	equal(t, "carrier", FileKey("k"), Carrier{Channel: InFile, Key: "k", Param: "k", Propagation: "frontmatter"})
}

func TestBuiltInsRunOnTheSessionsModel(t *testing.T) {
	equal(t, "agents", BuiltIns("a", "b"), []BuiltIn{{Name: "a"}, {Name: "b"}})
}

func TestOnlyARealLevelGoesOnTheCommandLine(t *testing.T) {
	h := toy(func(h *Host) {
		h.EffortArgs = func(level resolver.Effort) []string { return []string{"-e", string(level)} }
	})
	equal(t, "a level", h.Argv(resolver.Low), []string{"-e", "low"})
	equal(t, "inherit", h.Argv(resolver.Inherit), []string{})
	equal(t, "a host with no argument", toy().Argv(resolver.Low), []string{})
}

func TestAHostWithoutFilesCannotReadOrCopyOne(t *testing.T) {
	h := toy(hasNoFiles)
	if _, err := h.Read("---\n---\n"); !errors.Is(err, errNoFiles) {
		t.Errorf("Read: %v", err)
	}
	if _, _, err := h.SafeCopy("---\n---\n"); !errors.Is(err, errNoFiles) {
		t.Errorf("SafeCopy: %v", err)
	}
}

type toyLauncher struct{ Launcher }

func (toyLauncher) OverridingVars() []string { return []string{"LEVEL"} }

func TestALaunchDropsTheVariablesThatWouldOverrideItsLevel(t *testing.T) {
	h := toy(func(h *Host) { h.Launcher = toyLauncher{} })
	env := []string{"LEVEL=max", "LEVELS=1", "A=LEVEL"}
	equal(t, "a level", LaunchEnv(h, env, resolver.Low), []string{"LEVELS=1", "A=LEVEL"})
	equal(t, "inherit", LaunchEnv(h, env, resolver.Inherit), []string{"LEVEL=max", "LEVELS=1", "A=LEVEL"})
}

// toyList keeps each level in an item of the form name=level.
type toyList struct{}

func (toyList) Items(name string, level resolver.Effort) []json.RawMessage {
	return []json.RawMessage{[]byte(name + "=" + string(level))}
}

func (toyList) Levels(items []json.RawMessage) map[string]resolver.Effort {
	name, level, _ := strings.Cut(string(items[0]), "=")
	return map[string]resolver.Effort{name: resolver.Effort(level)}
}

func TestSettingsCarryALevelOnlyOnAHostWithAnEffortList(t *testing.T) {
	h := toy(usesSettings, func(h *Host) { h.EffortList = toyList{} })
	items := []json.RawMessage{[]byte("a=low")}
	equal(t, "items", h.SettingsItems("a", resolver.Low), items)
	equal(t, "items for no level", h.SettingsItems("a", ""), nil)
	equal(t, "items without a list", toy().SettingsItems("a", resolver.Low), nil)
	equal(t, "levels", h.SettingsLevels(items), map[string]resolver.Effort{"a": resolver.Low})
	equal(t, "levels without a list", toy().SettingsLevels(items), nil)
}
