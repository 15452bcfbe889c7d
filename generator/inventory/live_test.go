package inventory

import (
	"strings"
	"testing"

	"gsd-install/generator/decide"
	"gsd-install/generator/entry"
	"gsd-install/generator/store"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/internal/testkit"
	"gsd-install/internal/text"
)

// useScript gives the host an extension of one file, which has the code and then the program's path as a string.
func (x *fixture) useScript(code string) {
	x.host.Live = &host.Live{Extension: func(program string) host.Extension {
		return host.Extension{Files: map[string]string{"live.js": code + string(text.JSON(program))}}
	}}
}

// turnLiveOn carries out the plan of an extension that calls the file "program".
func (x *fixture) turnLiveOn() {
	x.write(tree{"program": "", "home/file": ""})
	folder := x.open()
	next := folder.Manifest.Clone()
	transaction := &store.Transaction{Folder: folder.Stored}
	for _, part := range testkit.Must(folder.PlanExtension(x.path("program"), RenewAll, &next)) {
		transaction.Changes = append(transaction.Changes, part.Edit.Change)
	}
	transaction.Manifest = next.Encode()
	x.must(store.Apply([]*store.Transaction{transaction}))
}

func TestLiveSaysWhyTheExtensionWillNotRun(t *testing.T) {
	remove := func(name string) func(*fixture) {
		return func(x *fixture) { x.must(x.disk.Fs.Remove(x.path(name))) }
	}
	awaits := func(step string) func(*fixture) {
		return func(x *fixture) { x.host.Live.AwaitedTrust = func(host.Surroundings, string) string { return step } }
	}
	notIntact := Live{ProgramFound: true, BlockedBy: NotIntact}
	for name, c := range map[string]struct {
		since func(x *fixture)
		want  Live
		state decide.LiveState
	}{
		"intact": {func(*fixture) {}, Live{ProgramFound: true}, decide.LiveLoads},
		"off":    {remove("home/" + store.ManifestName), Live{}, decide.LiveOff},
		"a damaged manifest": {
			func(x *fixture) { x.write(tree{"home/" + store.ManifestName: "{"}) }, Live{}, decide.LiveOff,
		},
		"the program is gone": {remove("program"), Live{BlockedBy: ProgramGone}, decide.LiveBlocked},
		"a part is gone":      {remove("home/live.js"), notIntact, decide.LiveBlocked},
		"a part is edited":    {func(x *fixture) { x.write(tree{"home/live.js": "mine"}) }, notIntact, decide.LiveBlocked},
		"an earlier release": {
			func(x *fixture) { x.useScript("JSON.stringify({ v: 2, a })") },
			Live{ProgramFound: true, Lags: true}, decide.LiveLoads,
		},
		"a release with other code for the same protocol": {
			func(x *fixture) { x.useScript("JSON.stringify({ v: 1, b })") }, Live{ProgramFound: true}, decide.LiveLoads,
		},
		"switched off": {
			func(x *fixture) { x.settings.ExtensionsOff = "off" },
			Live{ProgramFound: true, BlockedBy: SwitchedOff, Detail: "off"}, decide.LiveBlocked,
		},
		"not trusted yet": {
			awaits("ask"), Live{ProgramFound: true, BlockedBy: AwaitsTrust, Detail: "ask"}, decide.LiveBlocked,
		},
		"trusted": {awaits(""), Live{ProgramFound: true}, decide.LiveLoads},
		"beside a project": {
			func(x *fixture) { x.write(tree{"project/file": ""}) }, Live{ProgramFound: true}, decide.LiveLoads,
		},
		"no global agent layer": {func(x *fixture) { x.settings.Layers = nil }, Live{ProgramFound: true}, decide.LiveLoads},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, nil)
			x.useScript("JSON.stringify({ v: 1, a })")
			x.turnLiveOn()
			c.since(x)
			inFiles := decide.LiveOff
			if c.state != decide.LiveOff {
				c.want.Program = x.path("program")
				inFiles = decide.LiveLoads
			}
			snapshot := x.snapshot()
			equal(t, "Live", snapshot.Live, c.want)
			decider := snapshot.Decider(nil)
			equal(t, "the snapshot's decider", []any{decider.Live, decider.LiveIsOld}, []any{c.state, c.want.IsOld})
			equal(t, "the folder's decider", snapshot.globalFolder().Decider(nil).Live, inFiles)
		})
	}
}

func TestAnExtensionFileIsRecordedUnlessItConflicts(t *testing.T) {
	for name, c := range map[string]struct {
		files    tree
		action   entry.Action
		recorded string
	}{
		"a new file":       {nil, entry.Create, "program"},
		"already in place": {tree{"home/live.js": `v1"program"`}, entry.Unchanged, "program"},
		"a folder":         {tree{"home/live.js/x": ""}, entry.Conflict, ""},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, c.files)
			x.useScript("v1")
			next := x.manifestOf()
			equal(t, "parts without a program", len(testkit.Must(x.open().PlanExtension("", RenewAll, &next))), 0)
			equal(t, "action", testkit.Must(x.open().PlanExtension("program", RenewAll, &next))[0].Edit.Action, c.action)
			equal(t, "recorded", next.Program(), c.recorded)
		})
	}
}

func TestOurHookIsTakenBackEvenWithoutAManifest(t *testing.T) {
	const theirs = `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "mine"}]}]}}`
	for name, c := range map[string]struct {
		before       tree
		loseManifest bool
		action       entry.Action
		conflicts    int
	}{
		"a file that we made": {nil, false, entry.Delete, 0},
		"a lost manifest":     {nil, true, entry.Delete, 0},
		"the user's own hook": {tree{"home/hooks.json": theirs}, false, entry.Update, 1},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, c.before)
			x.host = hosts.ForRuntime("codex")
			list := x.host.Live.Extension("").Lists[0]
			equal(t, "HasOurHook before", x.open().HasOurHook(list), false)
			x.turnLiveOn()
			equal(t, "Extension", x.open().Extension(), Extension{Program: x.path("program"), Intact: true})
			if c.loseManifest {
				x.must(x.disk.Fs.Remove(x.path("home/" + store.ManifestName)))
			}
			folder := x.open()
			equal(t, "HasOurHook", folder.HasOurHook(list), true)
			file, conflicts := folder.ConflictingHooks()
			equal(t, "ConflictingHooks", []any{file, len(conflicts)}, []any{"hooks.json", c.conflicts})
			next := folder.Manifest.Clone()
			part := testkit.Must(folder.PlanItems(list.File, entry.NewItems(list.Key, nil), &next))
			equal(t, "action", part.Edit.Action, c.action)
			equal(t, "lists left", len(next.Lists), 0)
		})
	}
}

func TestAHooksFileIsEditedThroughALinkAndOnlyIfItParses(t *testing.T) {
	for content, parses := range map[string]bool{"{}": true, "{": false} {
		x := onDisk(t, tree{"real": content, "home/hooks.json": "-> real"})
		x.host = hosts.ForRuntime("codex")
		next := x.manifestOf()
		parts, err := x.open().PlanExtension("program", RenewAll, &next)
		if parses {
			x.must(err)
			equal(t, "the file to write", parts[0].Edit.Change.Current.LinkTarget, x.path("real"))
		} else if err == nil || !strings.HasPrefix(err.Error(), x.path("home/hooks.json")) {
			t.Errorf("got the error %v", err)
		}
		equal(t, "recorded", len(next.Lists) == 1, parses)
	}
}
