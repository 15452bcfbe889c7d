package decide

import (
	"strings"
	"testing"

	"gsd-install/resolver"
)

func TestWhichConfigShapesAFile(t *testing.T) {
	const home, project, both = "home", "project", "home and project"
	ours, hand := agent(Installed, ""), agent(Adopted, "")
	core := agent(Adoptable, "")
	core.IsFromGSDCore = true
	for name, c := range map[string]struct {
		host   resolver.Runtime
		live   LiveState
		writer Writer
		agent  AgentFacts
		want   string
	}{
		"installed in a project":                {"claude", LiveOff, Sync, ours.local(), project},
		"and under live":                        {"claude", LiveLoads, Sync, ours.local(), project},
		"gsd-core's in a project":               {"claude", LiveOff, ConfigEdit, core.local(), project},
		"hand-written in a project":             {"claude", LiveLoads, Sync, hand.local(), both},
		"hand-written in the home":              {"claude", LiveOff, Sync, hand, home},
		"installed in the home, on a sync":      {"claude", LiveOff, Sync, ours, both},
		"gsd-core's in the home, on a sync":     {"claude", LiveOff, Sync, core, both},
		"installed in the home, on an edit":     {"claude", LiveOff, ConfigEdit, ours, home},
		"where live carries the project's":      {"claude", LiveLoads, Sync, ours, home},
		"or would, if it were not blocked":      {"claude", LiveBlocked, Sync, ours, home},
		"where the files beat live":             {"codex", LiveLoads, Sync, ours, both},
		"where there is no live":                {"gemini", LiveLoads, Sync, ours, both},
		"gsd-core's own sync, in the home":      {"claude", LiveOff, GSDCoreSync, hand, both},
		"gsd-core's own sync, on a team's file": {"claude", LiveOff, GSDCoreSync, ours.local(), project},
		"gsd-core's own sync, in a project":     {"claude", LiveOff, GSDCoreSync, core.local(), both},
	} {
		t.Run(name, func(t *testing.T) {
			decider := setup{
				host: c.host, live: c.live,
				home:     `"agent_overrides": {"home": "low"}`,
				project:  `"agent_overrides": {"project": "low"}`,
				personal: `"agent_overrides": {"personal": "low"}`,
			}.decider()
			decider.Writer = c.writer
			var got []string
			for _, file := range []string{"personal", home, project} {
				if decider.ConfigForFile(c.agent).Names(resolver.Agent{Name: file}, c.host) {
					got = append(got, file)
				}
			}
			check(t, "the configs", strings.Join(got, " and "), c.want)
		})
	}
}

func TestANewFileGetsTheCascadesLevelFittedToItsModel(t *testing.T) {
	const pin = `"model_overrides": {"a": "gpt-6-sol"}`
	for name, c := range map[string]struct {
		setup         setup
		spec          resolver.Agent
		written       resolver.Effort
		source        resolver.SourceKind
		wanted, model resolver.Model
	}{
		"the built-in default": {written: "high", source: resolver.BuiltInRule},
		"the tier":             {spec: resolver.Agent{Tier: "heavy"}, written: "xhigh", source: resolver.BuiltInRule},
		"the template":         {spec: resolver.Agent{Effort: "max"}, written: "max", source: resolver.OwnEffort},
		"the config over the template": {
			setup: setup{home: defaultLow}, spec: resolver.Agent{Effort: "max"},
			written: "low", source: resolver.ConfigDefault,
		},
		"the ceiling":            {setup: setup{home: ceilingMid}, written: "medium", source: resolver.ConfigCeiling},
		"inherit writes nothing": {setup: setup{home: `"default": "inherit"`}, source: resolver.ConfigDefault},
		"clamped for the host": {
			setup: setup{host: "codex", home: defaultMax}, written: "xhigh", source: resolver.ConfigDefault,
		},
		"a pinned model that has the level": {
			setup:   setup{host: "codex", home: defaultMax, other: pin},
			written: "max", source: resolver.ConfigDefault, wanted: "gpt-6-sol", model: "gpt-6-sol",
		},
		"a chosen model over a pinned one": {
			setup:   setup{host: "codex", home: defaultMax + "," + modelFor("codex", "gpt-5"), other: pin},
			written: "high", source: resolver.ConfigDefault, wanted: "gpt-5", model: "gpt-5",
		},
		"the template's model is written but not wanted": {
			spec: resolver.Agent{Model: "haiku"}, written: "low", source: resolver.BuiltInRule, model: "haiku",
		},
		"a host that needs a model and has none": {setup: setup{host: "opencode"}, source: resolver.BuiltInRule},
	} {
		t.Run(name, func(t *testing.T) {
			c.spec.Name = "a"
			d := c.setup.decider().Decide(AgentFacts{Spec: c.spec, Ownership: Installed}, NewFile{})
			check(t, "the written level", d.Effort.Wanted.Written, c.written)
			check(t, "the source", d.Effort.Source.Kind, c.source)
			check(t, "the renderer's effort", d.Setup.Effort, d.Effort.Wanted)
			check(t, "the model", d.Model, Model{Wanted: c.wanted, Written: c.model})
		})
	}
}

func TestTheEffortOfAnExistingFile(t *testing.T) {
	toGPT5 := setup{host: "codex", home: modelFor("codex", "gpt-5")} // which takes minimal to high
	opencodeLow := setup{host: "opencode", home: defaultLow}
	inheritsModel := agent(Installed, "").with(func(a *AgentFacts) { a.File.Model = upToXHigh })
	for name, c := range map[string]struct {
		setup          setup
		agent          AgentFacts
		level, written resolver.Effort
		keepsOriginal  bool
	}{
		"installed gets the built-in level":     {setup{}, agent(Installed, "low"), "high", "high", false},
		"gsd-core gets the built-in level":      {setup{}, agent(GSDCore, ""), "high", "high", false},
		"included gets the built-in level":      {setup{}, agent(Included, ""), "high", "high", false},
		"included keeps its author's level":     {setup{}, agent(Included, "low"), "low", "low", true},
		"included follows the config":           {setup{home: defaultMax}, agent(Included, "low"), "max", "max", false},
		"adoptable is left alone":               {setup{}, agent(Adoptable, "low"), "", "", false},
		"adoptable follows the config":          {setup{home: defaultMax}, agent(Adoptable, "low"), "max", "max", false},
		"adopted follows the config":            {setup{home: defaultMax}, agent(Adopted, "low"), "max", "max", false},
		"adopted goes back to its author's":     {setup{}, agent(Adopted, "low").setTo("max"), "low", "low", true},
		"adopted goes back to having none":      {setup{}, agent(Adopted, "").setTo("max"), "inherit", "", true},
		"an author's capitals are read":         {setup{}, agent(Adopted, "LOW"), "low", "low", true},
		"the ceiling lowers an author's level":  {setup{home: ceilingLow}, agent(Adopted, "max"), "low", "low", false},
		"the ceiling leaves a lower one alone":  {setup{home: ceilingMid}, agent(Adoptable, "low"), "", "", false},
		"the ceiling gives no level of its own": {setup{home: ceilingLow}, agent(Adoptable, ""), "", "", false},
		"a new model lacks the author's level":  {toGPT5, agent(Adopted, "xhigh"), "high", "high", false},
		"a new model has the author's level":    {toGPT5, agent(Adopted, "low"), "low", "low", true},
		"a new model with nothing under the ceiling": {
			setup{host: "opencode", home: modelFor("opencode", highAndMax) + "," + ceilingMid},
			agent(Adopted, "low"), "low", "low", true,
		},
		"an unwritable level keeps the author's": {opencodeLow, agent(Adopted, "max"), "max", "max", true},
		"an unwritable level, and none to keep":  {opencodeLow, agent(Adopted, ""), "low", "", false},
		"it is fitted to the file's model":       {opencodeLow, agent(Adopted, "").on(highAndMax), "high", "high", false},
		"installed ignores an inherited model":   {opencodeLow, inheritsModel, "low", "", false},
	} {
		t.Run(name, func(t *testing.T) {
			effort := c.setup.decider().Decide(c.agent, File{}).Effort
			check(t, "the level", effort.Wanted.Level, c.level)
			check(t, "the written level", effort.Wanted.Written, c.written)
			check(t, "KeepsOriginal", effort.KeepsOriginal, c.keepsOriginal)
			check(t, "having a source", effort.Source.IsSet(), c.level != "")
		})
	}
}

func TestTheModelOfAnExistingFile(t *testing.T) {
	haiku := modelFor("claude", "haiku")
	for name, c := range map[string]struct {
		config          string
		agent           AgentFacts
		wanted, written resolver.Model
	}{
		"the author's stays":             {"", agent(Adopted, "").on("sonnet"), "", "sonnet"},
		"the config's replaces it":       {haiku, agent(Adopted, "").on("sonnet"), "haiku", "haiku"},
		"the author's comes back":        {"", agent(Adopted, "").on("sonnet").movedTo("haiku"), "", "sonnet"},
		"a file that we may not edit":    {haiku, agent(NotEditable, "").on("sonnet"), "haiku", "sonnet"},
		"a model that the host rejects":  {modelFor("claude", "gpt-5"), agent(Adopted, "").on("sonnet"), "", "sonnet"},
		"a model that is another host's": {modelFor("codex", "gpt-5"), agent(Adopted, "").on("sonnet"), "", "sonnet"},
	} {
		t.Run(name, func(t *testing.T) {
			model := setup{home: c.config}.decider().Decide(c.agent, File{}).Model
			check(t, "the wanted model", model.Wanted, c.wanted)
			check(t, "the written model", model.Written, c.written)
		})
	}
}
