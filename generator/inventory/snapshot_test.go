package inventory

import (
	"testing"

	"gsd-install/generator/decide"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

// define adds a definition of the agent "a" to the settings of a layer.
func (x *fixture) define(layer int, definition host.Definition) {
	definition.File.Name = "a"
	if definition.Path == "" {
		definition.Path = x.path("config")
	}
	definition.Source = resolver.Source{Key: "agents.a"}
	x.settings.Layers[layer].Definitions = append(x.settings.Layers[layer].Definitions, definition)
}

func TestOneAgentOfEachNameRuns(t *testing.T) {
	const local, global, second = "project/agents/a.md", "home/agents/a.md", "home/agents/b.md"
	both := tree{local: agent("a"), global: agent("a")}
	onlyGlobal := tree{global: agent("a"), "project/file": ""}
	twoInOne := tree{global: agent("a"), second: agent("a")}
	for name, c := range map[string]struct {
		files tree
		setUp func(x *fixture)
		want  []string
	}{
		"different names": {tree{global: agent("a"), second: agent("b")}, nil, []string{"a " + global, "b " + second}},
		"the earlier layer wins": {
			tree{local: agent("a"), global: agent("a"), second: agent("a")}, nil,
			[]string{"a " + local, "a " + global + ": shadowed", "a " + second + ": shadowed"},
		},
		"the first file wins": {twoInOne, nil, []string{"a " + global, "a " + second + ": shadowed"}},
		"the last file wins": {
			twoInOne, func(x *fixture) { x.host.Layout.LastWins = true },
			[]string{"a " + second, "a " + global + ": shadowed"},
		},
		"a rejected file hides nothing": {
			tree{local: "---\nname: a\n---\n", global: agent("a")}, nil,
			[]string{"a " + local + ": it has no description", "a " + global},
		},
		"an untrusted file hides nothing": {
			both, func(x *fixture) { x.settings.Layers[0].Distrust = "untrusted" },
			[]string{"a " + local + ": untrusted", "a " + global},
		},
		"a file replaces a built-in": {
			onlyGlobal, func(x *fixture) { x.host.BuiltIn = host.BuiltIns("a", "b") }, []string{"a " + global, "b"},
		},
		"a rejected file replaces no built-in": {
			tree{global: "---\nname: a\n---\n"}, func(x *fixture) { x.host.BuiltIn = host.BuiltIns("a") },
			[]string{"a " + global + ": it has no description", "a"},
		},
		"a reserved name cannot be taken": {
			onlyGlobal, func(x *fixture) {
				x.host.BuiltIn = host.BuiltIns("a")
				x.host.Reserved = []string{"a"}
			}, []string{"a", "a " + global + ": shadowed"},
		},
		"a definition beats a file": {
			onlyGlobal, func(x *fixture) { x.define(0, host.Definition{}) },
			[]string{"a config", "a " + global + ": shadowed"},
		},
		"a definition that loses is not listed": {
			tree{local: agent("a")}, func(x *fixture) { x.define(1, host.Definition{}) }, []string{"a " + local},
		},
		"a definition yields to a later layer": {
			onlyGlobal, func(x *fixture) { x.define(0, host.Definition{Yields: true}) }, []string{"a " + global},
		},
		"a definition does not yield in its own layer": {
			onlyGlobal, func(x *fixture) { x.define(1, host.Definition{Yields: true}) },
			[]string{"a config", "a " + global + ": shadowed"},
		},
		"a definition that points to the file is the file": {
			onlyGlobal, func(x *fixture) { x.define(1, host.Definition{Path: x.path(global)}) }, []string{"a " + global},
		},
		"a definition that points to another agent's file": {
			tree{second: agent("b")}, func(x *fixture) { x.define(1, host.Definition{Path: x.path(second)}) },
			[]string{"a " + second, "b " + second},
		},
		"an inherited key turns the file off": {
			tree{local: agent("a")}, func(x *fixture) {
				x.host.Layout.Merges = true
				x.define(1, host.Definition{File: host.File{Disabled: "true"}})
			}, []string{"a " + local + ": it is disabled"},
		},
		"a setting turns the winner off": {
			both, func(x *fixture) { x.settings.Disabled = map[string]resolver.Source{"a": {Key: "off"}} },
			[]string{"a " + local + ": off turns it off", "a " + global + ": shadowed"},
		},
		"a merged key turns the file off": {
			onlyGlobal, func(x *fixture) {
				x.host.Layout.Merges = true
				x.define(0, host.Definition{File: host.File{Disabled: "true"}})
			}, []string{"a " + global + ": it is disabled"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, c.files)
			if c.setUp != nil {
				c.setUp(x)
			}
			agents := x.snapshot().All()
			equal(t, "agents", x.summaries(agents), c.want)
			for _, loser := range agents {
				if winner := loser.ShadowedBy; winner != nil {
					equal(t, "the winner", x.summaries([]HostAgent{*winner})[0], c.want[0])
				}
			}
		})
	}
}

func TestSomeHostsMergeTheKeysOfAgentsWithOneName(t *testing.T) {
	const local, global = "project/agents/a.md", "home/agents/a.md"
	full := agent("a", "effort: low", "model: weak")
	type keys struct{ Effort, Model, Option, From, Forced string }
	for name, c := range map[string]struct {
		files tree
		setUp func(x *fixture)
		want  keys
	}{
		"missing keys are inherited": {
			tree{local: agent("a"), global: full}, nil, keys{Effort: "low", Model: "weak", From: global},
		},
		"the winner's keys stay": {
			tree{local: agent("a", "effort: max", "model: own"), global: full}, nil, keys{Effort: "max", Model: "own"},
		},
		"a host that does not merge": {
			tree{local: agent("a"), global: full}, func(x *fixture) { x.host.Layout.Merges = false }, keys{},
		},
		"nothing comes from the same folder": {tree{local: agent("a"), "project/agents/b.md": full}, nil, keys{}},
		"by file name, the same name replaces": {
			tree{local: agent("a"), global: full}, func(x *fixture) { x.host.ReplacesByFileName = true }, keys{},
		},
		"by file name, another name merges": {
			tree{local: agent("a"), "project/agents/b.md": full}, func(x *fixture) { x.host.ReplacesByFileName = true },
			keys{Effort: "low", Model: "weak", From: "project/agents/b.md"},
		},
		"a built-in inherits nothing": {
			tree{global: full, "project/file": ""}, func(x *fixture) {
				x.host.BuiltIn = host.BuiltIns("a")
				x.host.Reserved = []string{"a"}
			}, keys{},
		},
		"a weaker definition fills in": {
			tree{local: agent("a")}, func(x *fixture) {
				x.define(1, host.Definition{File: host.File{Effort: "low", HasEffort: true, Option: "o"}})
			}, keys{Effort: "low", Option: "o", From: "agents.a"},
		},
		"the strongest definition overrides": {
			tree{global: full, "project/file": ""}, func(x *fixture) {
				x.define(0, host.Definition{File: host.File{Effort: "max", HasEffort: true, Model: "first"}})
				x.define(1, host.Definition{File: host.File{Effort: "high", HasEffort: true, Model: "next", Option: "o"}})
			}, keys{Effort: "low", Model: "first", Option: "o", Forced: "max"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, c.files)
			x.host.Layout.Merges = true
			if c.setUp != nil {
				c.setUp(x)
			}
			snapshot := x.snapshot()
			facts := snapshot.Named("a")[0].Facts()
			got := keys{
				facts.File.Effort, string(facts.File.Model), facts.File.Option,
				x.relative(facts.InheritedFrom.Key), string(facts.Forced.Value),
			}
			equal(t, "keys", got, c.want)
			equal(t, "HasEffort", facts.File.HasEffort, c.want.Effort != "")
			models := map[string]resolver.Model{}
			if c.want.Model != "" && c.want.Model != "own" {
				models[facts.Path] = resolver.Model(c.want.Model)
			}
			equal(t, "Models", snapshot.InheritedModels(), models)
		})
	}
}

func TestAProjectsAgentsNeedTrust(t *testing.T) {
	onlyA := func(name, _ string) string { return map[string]string{"a": "unseen", "g": "unseen"}[name] }
	for name, c := range map[string]struct {
		project, home string
		distrusts     func(name, path string) string
		want, trusted []string // for a and b of the project, and the global g
	}{
		"the project":    {"no", "", nil, []string{"no", "no", ""}, []string{"", "", ""}},
		"one agent":      {"", "", onlyA, []string{"unseen", "", ""}, []string{"", "", ""}},
		"a global layer": {"", "no", nil, []string{"", "", "no"}, []string{"", "", "no"}},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, tree{
				"project/agents/a.md": agent("a"), "project/agents/b.md": agent("b"), "home/agents/g.md": agent("g"),
			})
			x.settings.Layers[0].Distrust = c.project
			x.settings.Layers[1].Distrust = c.home
			x.settings.AgentDistrust = c.distrusts
			distrusts := func(s *Snapshot) (reasons []string) {
				for _, found := range s.All() {
					reasons = append(reasons, found.Distrust)
				}
				return reasons
			}
			snapshot := x.snapshot()
			equal(t, "once trusted", distrusts(snapshot.Trusted()), c.trusted)
			equal(t, "now", distrusts(snapshot), c.want)
		})
	}
}

func TestASnapshotHasTheGlobalFolderAndTheOthersThatExist(t *testing.T) {
	for name, c := range map[string]struct {
		files  tree
		want   []string
		errors int
	}{
		"nothing exists":     {nil, []string{"home"}, 0},
		"a project":          {tree{"project/file": ""}, []string{"project", "home"}, 0},
		"a file":             {tree{"project": ""}, []string{"home"}, 0},
		"a link to the home": {tree{"home/file": "", "project": "-> home"}, []string{"home"}, 0},
		"damaged manifests": {
			tree{"home/" + store.ManifestName: "{", "project/" + GSDCoreManifest: "{"}, []string{"project", "home"}, 2,
		},
	} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, c.files)
			snapshot := x.snapshot()
			var places []string
			for _, place := range snapshot.Places {
				places = append(places, x.relative(place.Dir))
			}
			equal(t, "places", places, c.want)
			equal(t, "errors", len(snapshot.Errors), c.errors)
		})
	}
}

func TestWithAddsAFolderToACopy(t *testing.T) {
	x := inMemory(t, tree{"home/agents/a.md": agent("a"), "home2/agents/a.md": agent("a")})
	snapshot := x.snapshot()
	wider := snapshot.With(x.target("home2")).With(x.target("home"))
	equal(t, "the copy", x.summaries(wider.All()), []string{"a home/agents/a.md", "a home2/agents/a.md: shadowed"})
	equal(t, "the original", x.summaries(snapshot.All()), []string{"a home/agents/a.md"})
	equal(t, "LooksIn", []bool{snapshot.LooksIn(x.target("home2")), wider.LooksIn(x.target("home2"))}, []bool{false, true})
}

func TestIsAllOursRulesOutEveryClash(t *testing.T) {
	for name, c := range map[string]struct {
		files         tree
		defined, want bool
	}{
		"no agents":            {want: true},
		"our files":            {files: tree{"home/agents/a.md": agent("a"), "project/file": ""}, want: true},
		"a hand-written agent": {files: tree{"home/agents/a.md": agent("a"), "home/agents/b.md": agent("b")}},
		"two folders":          {files: tree{"home/agents/a.md": agent("a"), "project/agents/a.md": agent("a")}},
		"a definition":         {defined: true},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, c.files)
			x.save(x.manifestOf("a"))
			x.write(tree{"project/" + store.ManifestName: x.manifestOf("a").Encode()})
			if c.defined {
				x.define(1, host.Definition{})
			}
			equal(t, "IsAllOurs", x.snapshot().IsAllOurs(), c.want)
		})
	}
}

func TestNamedFindsAnAgentHoweverItsNameIsWritten(t *testing.T) {
	for name, c := range map[string]struct {
		header string
		found  bool
	}{
		"plainly":          {"name: scout", true},
		"in quotes":        {`"name": "scout"`, true},
		"in capitals":      {"name: Scout", true},
		"on the next line": {"name:\n  scout", true},
		"with an escape":   {`name: "sc\x6fut"`, true},
		"through an alias": {"x: &n scout\nname: *n", true},
		"a longer name":    {"name: scouts", false},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, tree{"home/agents/file.md": "---\n" + c.header + "\ndescription: d\n---\nPrompt.\n"})
			equal(t, "found", len(x.snapshot().Named("scout")) == 1, c.found)
		})
	}
}

func TestNamedFindsAFileWithoutANameByItsPath(t *testing.T) {
	x := inMemory(t, tree{"home/agents/team/My Scout.md": "---\ndescription: d\n---\n"})
	equal(t, "found", len(x.snapshot().Named("my-scout")), 1)
}

func TestNamedPutsTheAgentThatRunsFirst(t *testing.T) {
	x := inMemory(t, tree{
		"project/agents/1.md": "---\nname: a\n---\n", "project/agents/2.md": agent("A"),
		"project/agents/3.md": agent("A"), "home/agents/4.md": agent("a"), "home/agents/a.md": agent("other"),
	})
	x.host.BuiltIn = host.BuiltIns("built-in")
	equal(t, "agents", x.summaries(x.snapshot().Named("a")), []string{
		"a home/agents/4.md", "A project/agents/2.md", "A project/agents/3.md: shadowed",
		"a project/agents/1.md: it has no description",
	})
}

func TestAQuestionOpensOnlyTheFilesThatItNeeds(t *testing.T) {
	x := inMemory(t, tree{
		"home/agents/a.md": agent("a"), "home/agents/b.md": agent("alias"), "home/agents/core.md": agent("core"),
		"home/agents/hand.md": agent("hand"), "home/" + GSDCoreManifest: `{"files": {"agents/core.md": "1"}}`,
	})
	manifest := x.manifestOf("a", "b", "gone")
	renamed := manifest.Agents["agents/b.md"]
	renamed.Name = "alias"
	manifest.Agents["agents/b.md"] = renamed
	x.save(manifest)
	spy := x.spy(nil)
	snapshot := x.snapshot()
	named := func(name string) func() []HostAgent { return func() []HostAgent { return snapshot.Named(name) } }
	for name, c := range map[string]struct {
		ask           func() []HostAgent
		names, opened []string
	}{
		"one of ours":           {named("a"), []string{"a"}, []string{"a.md", "hand.md"}},
		"by its name on a host": {named("alias"), []string{"alias"}, []string{"b.md", "hand.md"}},
		"a missing one":         {named("gone"), []string{"gone"}, []string{"hand.md"}},
		"one of gsd-core":       {named("core"), []string{"core"}, []string{"core.md", "hand.md"}},
		"the names": {
			snapshot.AllNamesOnly, []string{"a", "alias", "core", "hand"}, []string{"core.md", "hand.md"},
		},
		"all": {
			snapshot.All, []string{"a", "alias", "core", "gone", "hand"}, []string{"a.md", "b.md", "core.md", "hand.md"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			spy.opened = nil
			var names []string
			for _, found := range c.ask() {
				names = append(names, found.Name)
			}
			equal(t, "agents", names, c.names)
			equal(t, "opened", spy.opened, c.opened)
		})
	}
}

func TestStemsAreTheFileNamesAndTheBuiltIns(t *testing.T) {
	x := inMemory(t, tree{"home/agents/team/file.md": agent("a")})
	x.host.BuiltIn = host.BuiltIns("b")
	equal(t, "stems", x.snapshot().Stems(), []string{"file", "b"})
}

func TestOnlyGSDCoresCompactCopiesAreNotListed(t *testing.T) {
	x := inMemory(t, tree{
		"home/agents/a.compact.md": agent("a"), "home/agents/b.compact.md": agent("b"),
		"home/" + GSDCoreManifest: `{"files": {"agents/a.compact.md": "1"}}`,
	})
	equal(t, "agents", x.summaries(x.snapshot().All()), []string{"b home/agents/b.compact.md"})
}

func TestAPluginNamesItsAgents(t *testing.T) {
	folder := []string{"agents"}
	usual := []string{"p:a", "p:bare", "p:team:b"}
	for name, c := range map[string]struct {
		plugin host.Plugin
		want   []string
	}{
		"with its name and their folders": {host.Plugin{Agents: folder}, usual},
		"a single file":                   {host.Plugin{Agents: []string{"agents/team/2.md", "gone.md"}}, []string{"p:b"}},
		"a file listed twice":             {host.Plugin{Agents: []string{"agents", "agents/1.agent.md"}}, usual},
		"by file name, if described":      {host.Plugin{Agents: folder, ByFileName: true}, []string{"p:1"}},
		"keeping their names":             {host.Plugin{Agents: folder, KeepsNames: true}, []string{"a", "rejected bare"}},
		"for one project":                 {host.Plugin{Agents: folder, Local: true}, usual},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, tree{
				"p/agents/1.agent.md": agent("a"), "p/agents/bare.md": "No header.", "p/agents/team/2.md": agent("b"),
			})
			c.plugin.Name = "p"
			c.plugin.Dir = x.path("p")
			x.settings.Plugins = []host.Plugin{c.plugin}
			var names []string
			for _, found := range x.snapshot().All() {
				equal(t, "found by name", len(x.snapshot().Named(found.Name)), 1)
				equal(t, "origin, ownership and scope", []any{found.Origin, found.Ownership(), found.Facts().IsLocal},
					[]any{Plugin, decide.NotEditable, c.plugin.Local})
				if !found.Runs() {
					found.Name = "rejected " + found.Name
				}
				names = append(names, found.Name)
			}
			equal(t, "names", names, c.want)
		})
	}
}

func TestTheFirstSkillOfANameWinsAndNoneIsEditable(t *testing.T) {
	x := inMemory(t, nil)
	equal(t, "skills on a host without any", len(x.snapshot().Skills()), 0)
	x.settings.Skills = func() []host.Skill {
		return []host.Skill{
			{Name: "s", Project: "project", ForksInto: "Explore", File: host.File{Effort: "low"}},
			{Name: "s"},
			{Name: "p:t", Plugin: "p"},
		}
	}
	var got [][]any
	for _, skill := range x.snapshot().Skills() {
		equal(t, "ownership", skill.Ownership(), decide.NotEditable)
		spec := skill.Spec
		got = append(
			got,
			[]any{skill.Name, skill.Origin, skill.Target.IsLocal(), skill.ForksInto, spec.BareName, spec.Effort},
		)
	}
	equal(t, "skills", got, [][]any{
		{"s", HandWritten, true, "Explore", "", resolver.Low},
		{"p:t", Plugin, false, "", "t", resolver.Effort("")},
	})
}

func TestOnlyTheSnapshotsDeciderKnowsTheHostsSettings(t *testing.T) {
	x := inMemory(t, nil)
	x.settings.ExtensionsOff = "off"
	config := testkit.Config("{}")
	for want, decider := range map[string]decide.Decider{
		"off": x.snapshot().Decider(config), "": x.open().Decider(config),
	} {
		equal(t, "settings", decider.Settings.ExtensionsOff, want)
		equal(t, "host and config", decider.Host == x.host && decider.Config == config, true)
	}
}
