package agents_test

import (
	"fmt"
	"strings"
	"testing"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/resolver"
)

func explainOne(t *testing.T, ws *workspace.Workspace, name string) agents.Explanation {
	t.Helper()
	explanations, _, err := agents.Explain(ws, []string{name}, nil, generator.Selection{})
	if err != nil || len(explanations) != 1 {
		t.Fatalf("got %d explanations, and the error %v", len(explanations), err)
	}
	return explanations[0]
}

func TestWhichAgentsExplainCovers(t *testing.T) {
	m := installed(t)
	m.writeAll(files{
		"t/new.md":                     agentFile("new", ""),
		"home/.claude/agents/mine.md":  agentFile("mine", ""),
		"work/.claude/agents/local.md": agentFile("local", ""),
		"home/.gemini/agents/other.md": agentFile("other", ""),
	})
	for name, c := range map[string]struct {
		names, include string
		withTemplates  bool
		want, err      string
	}{
		"the managed ones":           {want: "a:in_step b:in_step"},
		"and the included ones":      {include: "m* local", want: "a:in_step b:in_step mine:left_alone"},
		"and the given templates":    {withTemplates: true, want: "a:in_step b:in_step new:not_installed"},
		"one by name":                {names: "b", want: "b:in_step"},
		"someone else's":             {names: "mine", want: "mine:left_alone"},
		"one in another scope":       {names: "local", want: "local:left_alone"},
		"a built-in one":             {names: "Explore", want: "Explore:left_alone"},
		"one on another host":        {names: "other", want: "other:not_installed,left_alone"},
		"a template with no file":    {names: "new", want: "new:not_installed"},
		"one that is in the catalog": {names: "gsd-planner", want: "gsd-planner:not_installed"},
		"a typo":                     {names: "gsd-planer", err: `there is no agent "gsd-planer"`},
		"an unknown name":            {names: "zzzzz", err: `no agent "zzzzz" is installed in`},
		"an invalid glob":            {include: "[", err: "--include"},
	} {
		t.Run(name, func(t *testing.T) {
			var selection generator.Selection
			if c.withTemplates {
				selection = m.templates()
			}
			explanations, _, err := agents.Explain(m.open(), strings.Fields(c.names), strings.Fields(c.include), selection)
			checkError(t, err, c.err)
			var got []string
			for _, e := range explanations {
				var states []string
				for _, result := range e.Hosts {
					states = append(states, string(result.State))
				}
				got = append(got, e.Spec.Name+":"+strings.Join(states, ","))
			}
			check(t, "what is explained", strings.Join(got, " "), c.want)
		})
	}
}

func TestExplainStopsAtADamagedManifest(t *testing.T) {
	m := installed(t)
	m.write(claudeManifest, "{")
	_, _, err := agents.Explain(m.open(), []string{"Explore"}, nil, generator.Selection{})
	checkError(t, err, "gsd-install.lock.json")
}

func TestExplainShowsTheLayersThatApplyToTheAgent(t *testing.T) {
	for name, c := range map[string]struct {
		config, agent string
		// layers has each one that sets a level.
		layers      string
		level       resolver.Effort
		isLeftAlone bool
	}{
		"ours": {"{}", "a", "built-in default=high", "high", false},
		"an override": {
			override("a", "minimal"), "a", "home agent_overrides=minimal, built-in default=high", "minimal", false,
		},
		"a ceiling":      {effort(`"ceiling": "low"`), "a", "ceiling=low, built-in default=high", "low", false},
		"someone else's": {"{}", "mine", "template=max", "max", true},
		"and configured": {override("mine", "low"), "mine", "home agent_overrides=low, template=max", "low", false},
		"not installed":  {"{}", "gsd-planner", "built-in tier=xhigh, built-in default=high", "xhigh", false},
	} {
		t.Run(name, func(t *testing.T) {
			m := installed(t)
			m.writeAll(files{homeConfig: c.config, "home/.claude/agents/mine.md": agentFile("mine", "effort: max\n")})
			e := explainOne(t, m.open(), c.agent)
			var layers []string
			for _, layer := range e.Layers() {
				if layer.Effort.IsSet() {
					layers = append(layers, fmt.Sprintf("%s=%s", layer.Name, layer.Effort.Value))
				}
			}
			check(t, "the layers", strings.Join(layers, ", "), c.layers)
			check(t, "the level", e.Level.Value, c.level)
			check(t, "IsLeftAlone", e.IsLeftAlone, c.isLeftAlone)
		})
	}
}

func TestThePersonalConfigIsExplainedThoughOnlyLiveCarriesIt(t *testing.T) {
	m := newMachine(t, files{
		"t/a.md":       agentFile("a", ""),
		projectConfig:  override("a", "low"),
		personalConfig: override("a", "max"),
	})
	m.installWith(workspace.Options{Local: true, Hosts: hostsOf("claude")})
	explained := explainOne(t, m.open(), "a")
	check(t, "the level", explained.Level.Value, "max")
	check(t, "the state", explained.Hosts[0].State, decide.NeedsLive)
	m.liveOn("claude")
	check(t, "the state under live", explainOne(t, m.open(), "a").Hosts[0].State, decide.InStep)
}

func TestExplainNotesAndWarnsOfWhatDoesNotCarryOver(t *testing.T) {
	for name, c := range map[string]struct {
		files           files
		notes, warnings []string
	}{
		"nothing": {},
		"a clamp": {files: files{homeConfig: override("a", "minimal")}, notes: []string{"minimal is clamped to low"}},
		"a setting": {
			files{claudeSettings: `{"maxEffortLevel": "low"}`},
			[]string{"overridden by maxEffortLevel"}, []string{"caps every agent"},
		},
		"another agent of the name": {
			files{"work/.claude/agents/a.md": agentFile("a", "")},
			[]string{"hidden by the hand-written agent"}, []string{"this local agent hides the other one"},
		},
		"a broken file": {files: files{claudeAgent: "---\nname: a\n"}, notes: []string{"the file "}},
		"a loss is noted once": {
			files: files{claudeAgent: agentFile("a", "model: claude-haiku-4-5\neffort: high\n")},
			notes: []string{"sends none to the model"},
		},
		"a key for nobody": {files: files{homeConfig: override("nobody", "low")}, warnings: []string{"matches no agent"}},
	} {
		t.Run(name, func(t *testing.T) {
			m := installed(t)
			m.writeAll(c.files)
			ws := m.open()
			checkEach(t, explainOne(t, ws, "a").Hosts[0].Notes, c.notes...)
			checkEach(t, ws.TakeWarnings(), c.warnings...)
		})
	}
}

func TestADeletedFileIsExplainedAsItWouldBeInstalled(t *testing.T) {
	m := installed(t)
	m.install("codex")
	m.write(homeConfig, override("a", "max"))
	m.remove("home/.codex/agents/a.toml")
	var got []string
	for _, result := range explainOne(t, m.open(), "a").Hosts {
		got = append(got, fmt.Sprint(result.Target.Host.ID, " ", result.State, " ", result.Effort.Wanted.Level))
	}
	checkEach(t, got, "claude stale max", "codex not_installed xhigh")
}

func TestAnUnmanagedAgentIsExplainedOnceOnAHostWithTwoFolders(t *testing.T) {
	m := installed(t)
	m.write("work/.claude/agents/mine.md", agentFile("mine", ""))
	must(
		edit.Sync(
			m.openWith(workspace.Options{Local: true}),
			generator.SyncOptions{Include: []string{"mine"}},
			workspace.WriteOptions{},
		),
	)
	var states []string
	for _, result := range explainOne(t, m.open("claude"), "Explore").Hosts {
		states = append(states, string(result.State))
	}
	checkEach(t, states, "left_alone", "not_installed")
}

func TestTheFirstHostsFileExplainsAnAgentThatTwoHostsHave(t *testing.T) {
	m := newMachine(t, files{
		claudeAgent:                 agentFile("a", "effort: max\n"),
		"home/.codex/agents/a.toml": codexAgent("a", "model_reasoning_effort = 'low'\n"),
	})
	check(t, "the level", explainOne(t, m.open(), "a").Level.Value, "max")
}
