package resolver_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/encoding/unicode"

	"gsd-install/resolver"
)

func hostIDs() []resolver.Runtime { return []resolver.Runtime{"claude", "codex"} }

func tryLoad(home, project string) (*resolver.Config, error) {
	inputs := resolver.Inputs{Home: resolver.File{Path: "home.json", Data: []byte(home)}, Hosts: hostIDs()}
	if project != "" {
		inputs.Project = resolver.File{Path: "project.json", Data: []byte(project)}
	}
	return resolver.Load(inputs)
}

type failer interface {
	Helper()
	Fatal(...any)
}

func load(t failer, home, project string) *resolver.Config {
	t.Helper()
	config, err := tryLoad(home, project)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func named(name string) resolver.Agent { return resolver.Agent{Name: name, FileName: name} }

func TestEffortAndItsSource(t *testing.T) {
	designer := resolver.Agent{Name: "UI/UX Designer", FileName: "ui-ux-designer", Template: "d.md"}
	with := func(change func(*resolver.Agent)) resolver.Agent {
		agent := designer
		change(&agent)
		return agent
	}
	overrides := func(body string) string { return `{"effort":{"agent_overrides":{` + body + `}}}` }
	for _, c := range []struct {
		home, project string
		agent         resolver.Agent
		want          string
	}{
		{"", "", designer, "high built-in default"},
		{"", "", named("gsd-planner"), "xhigh built-in tier heavy"},
		{"", "", with(func(a *resolver.Agent) { a.Model = "claude-Haiku-4-5" }), "low built-in tier light"},
		{"", "", with(func(a *resolver.Agent) { a.Model, a.Tier = "haiku", resolver.Heavy }), "xhigh built-in tier heavy"},
		{"", "", resolver.Agent{Name: "gsd-planner", Model: "haiku"}, "xhigh built-in tier heavy"},
		{"", "", resolver.Agent{Name: "gsd-planner", Tier: resolver.Light}, "low built-in tier light"},
		{
			`{"effort":{"agent_tiers":{"ui-*":"LIGHT"}}}`,
			"",
			with(func(a *resolver.Agent) { a.Tier = resolver.Heavy }),
			"low built-in tier light",
		},
		{
			"",
			"",
			with(func(a *resolver.Agent) { a.Effort, a.Tier = resolver.Medium, resolver.Heavy }),
			"medium effort in d.md",
		},
		{
			`{"effort":{"default":"inherit"}}`,
			"",
			with(func(a *resolver.Agent) { a.Effort = resolver.Max }),
			"inherit effort.default in home.json",
		},
		{
			"",
			overrides(`"*":"low","ui-*":"max","ui-ux-designer":"medium"`),
			designer,
			"medium effort.agent_overrides.ui-ux-designer in project.json",
		},
		{"", overrides(`"UI/UX Designer":"low","ui-ux-designer":"max"`), designer, "low effort.agent_overrides.UI/UX " +
			"Designer in project.json"},
		{"", overrides(`"*":"low","*Designer":"max","ui-*":"medium"`), designer, "max effort.agent_overrides.*Designer " +
			"in project.json"},
		{"", overrides(`"ui-ux-designer":"ultra","*":"low"`), designer, "low effort.agent_overrides.* in project.json"},
		{overrides(`"ui-ux-designer":"max"`), overrides(`"*":"low"`), designer, "low effort.agent_overrides.* in " +
			"project.json"},
		{overrides(`"*":"max"`), `{"effort":{"default":"low"}}`, designer, "max effort.agent_overrides.* in home.json"},
		{
			"",
			`{"effort":{"routing_tier_defaults":{" Heavy ":" LOW "}}}`,
			named("gsd-planner"),
			"low effort.routing_tier_defaults. Heavy  in project.json",
		},
	} {
		effort := load(t, c.home, c.project).Effort(c.agent)
		if got := fmt.Sprint(effort.Value, " ", effort.Source); got != c.want {
			t.Errorf("home %s, project %s, agent %+v: got %q, want %q", c.home, c.project, c.agent, got, c.want)
		}
	}
}

func TestWarningsNameTheFileTheKeyAndTheFix(t *testing.T) {
	for config, want := range map[string]string{
		"{\"effort\": {\n\"default\": \"hgih\"}}": `project.json:2: effort.default: ignored: ` +
			`"hgih" is not one of minimal, low, medium, high, xhigh, max, inherit; did you mean "high"?`,
		`{"effort":{"default":"x-high"}}`: `did you mean "xhigh"?`,
		`{"effort":{"default":3}}`: "effort.default: ignored: 3 is not " +
			"one of minimal",
		`{"effort":{"agent_override":{}}}`: `effort.agent_override: ignored: the keys ` +
			`here are agent_overrides, routing_tier_defaults, default, ceiling, agent_tiers, agent_models, ` +
			`skill_overrides, host_levels, saver, governance; did ` +
			`you mean "agent_overrides"?`,
		`{"effort":{"routing_tier_defaults":{"hevy":"low"}}}`: `did you mean "heavy"?`,
		`{"effort":{"host_levels":{"codx":["low"]}}}`:         `did you mean "codex"?`,
		`{"effort":{"host_levels":{"codex":["low","hi"]}}}`: `effort.host_levels.codex: ignored: "hi" ` +
			`is not one of`,
		`{"effort":"high"}`: `effort: ignored: "high" is not an object`,
		`{"Effort":{}}`: `Effort: ignored: it is no key of ours; ` +
			`did you mean "effort"?`,
		`{"fastMode":{}}`:                                   `did you mean "fast_mode"?`,
		`{"effort.default":"low"}`:                          "a dot does not nest keys",
		`{"effort":{},"effort":{}}`:                         "effort: appears again further down",
		`{"fast_mode":{"enabled":"true"}}`:                  "is not true or false, without quotes",
		`{"runtime":"codx"}`:                                `did you mean "codex"?`,
		`{"model_profile":"qualty"}`:                        `did you mean "quality"? (balanced is used)`,
		`{"model_profile_overrides":{"codx":{"opus":"m"}}}`: `did you mean "codex"?`,
		`{"dynamic_routing":{"max_escalation":2}}`:          `did you mean "max_escalations"?`,
		`{"effort":{"agent_overrides":{"gsd-planer":"low"}}}`: `project.json:1: ` +
			`effort.agent_overrides.gsd-planer: matches no agent; did you mean "gsd-planner"?`,
		`{"effort":{"agent_tiers":{"planner":"light"}}}`:                      `did you mean "gsd-planner"?`,
		`{"model_overrides":{"gsd-*":"opus"}}`:                                "model_overrides.gsd-*: matches no agent",
		`{"fast_mode":{"agent_overrides":{"nobody-*":true}}}`:                 "matches no agent",
		`{"effort":{"governance":{"depth_effort":{"high_assurance":"low"}}}}`: "low is below a shallower depth's high",
	} {
		c := load(t, "", config)
		if got := slices.Concat(c.Warnings, c.UnmatchedOverrides(nil)); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%s: warnings %q, want one with %q", config, got, want)
		}
	}
}

func TestOtherToolsKeysAreSilent(t *testing.T) {
	c := load(
		t,
		`{"runtime":"codex"}`,
		`{"$schema":"s","mode":"yolo","workflow":{"x":1},"runtime":"cursor","model_overrides":null,`+
			`"effort":{"agent_overrides":{"gsd-roadmapper":"low","mine":"low"}},"dynamic_routing":{"theirs":1}}`,
	)
	if got := slices.Concat(c.Warnings, c.UnmatchedOverrides([]resolver.Agent{named("mine")})); len(got) > 0 {
		t.Errorf("warnings: %q", got)
	}
}

func TestHomeKeysDoNotLeakIntoAProject(t *testing.T) {
	c := load(t, `{"runtime":"codex","resolve_model_ids":"omit",`+"\n"+`"model_profile":"budget","theirs":1}`, "{}")
	want := []string{"home.json:2: model_profile: not used inside a project; set in project.json what should apply here"}
	if c.Runtime() != resolver.Claude || !cmp.Equal(c.Warnings, want) {
		t.Errorf("runtime %s, warnings %q", c.Runtime(), c.Warnings)
	}
}

func TestConfigsAsPeopleSaveThem(t *testing.T) {
	const clean = "{\n  \"effort\": {\"agent_overrides\": {\"审查\": \"max\"}}\n}\n"
	utf16 := func(order unicode.Endianness) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		return encoded
	}
	for _, saved := range []string{
		"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), utf16(unicode.LittleEndian), utf16(unicode.BigEndian),
		strings.Replace(clean, "max", " MAX ", 1), strings.Replace(clean, "审查", " 审查 ", 1), "\n\n" + clean,
	} {
		if c := load(t, saved, ""); c.Effort(named("审查")).Value != resolver.Max || len(c.Warnings) > 0 {
			t.Errorf("%q gives %v, warnings %q", saved, c.Effort(named("审查")), c.Warnings)
		}
	}
	for saved, want := range map[string]string{
		"{\n  \"effort\": {},\n}":         "home.json:3:1: broken JSON",
		"{\"é\": “x”}":                    "home.json:1:7: broken JSON",
		"{":                               "home.json:1:1: broken JSON",
		"[]":                              "must be one JSON object",
		"{\"a\":\"caf\xe9\"}":             "save it as UTF-8",
		utf16(unicode.LittleEndian)[2:]:   "save it as UTF-8",
		strings.Repeat("[", 100_000):      "broken JSON",
		"{}" + strings.Repeat(" ", 4<<20): "limit of 4 MiB",
	} {
		c, err := tryLoad(saved, `{"effort":{"default":"low"}}`)
		if err == nil || !strings.Contains(err.Error(), want) || c.Effort(named("a")).Value != resolver.Low {
			t.Errorf("%.40q: error %v, want %q and the other file still in use", saved, err, want)
		}
	}
	if c := load(t, "\ufeff \r\n", ""); c.Effort(named("a")).Value != resolver.High {
		t.Error("an empty file is not the same as none")
	}
}

func TestClamp(t *testing.T) {
	ladder := resolver.Ladder{resolver.Low, resolver.High}
	var got []resolver.Effort
	for _, effort := range resolver.Efforts() {
		got = append(got, ladder.Clamp(effort))
	}
	if want := "[low low low high high high inherit]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

// The schema and the loader come from one definition; this checks that they agree.
func TestTheSchemaAcceptsWhatTheLoaderAcceptsInSilence(t *testing.T) {
	text, err := resolver.ConfigSchema(hostIDs())
	if err != nil {
		t.Fatal(err)
	}
	decode := func(text string) any {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("config.json", decode(string(text))); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("config.json")
	values := []string{
		`"max"`,
		`"inherit"`,
		`"heavy"`,
		`"lite"`,
		`"opus"`,
		`"openai"`,
		`"budget"`,
		`"high"`,
		`"omit"`,
		`""`,
		`true`,
		`2`,
		`-1`,
		`1.5`,
		`["low"]`,
		`[]`,
		`[3]`,
		`{"model":"m"}`,
	}
	for _, key := range resolver.Keys(hostIDs()) {
		accepted := 0
		for _, value := range values {
			config := nest(key.Path, value)
			silent := len(load(t, config, "").Warnings) == 0
			if valid := schema.Validate(decode(config)) == nil; valid != silent {
				t.Errorf("%s: the schema says valid=%t, the loader silent=%t", config, valid, silent)
			} else if valid {
				accepted++
			}
		}
		if accepted == 0 {
			t.Errorf("%s accepted no value", key.Path)
		}
	}
	if schema.Validate(decode(`{"effort":{"typo":1}}`)) == nil || schema.Validate(decode(`{"theirs":1}`)) != nil {
		t.Error("the schema must refuse an unknown key inside effort, and only there")
	}
}

func nest(path, value string) string {
	segments := strings.Split(path, ".")
	for i := len(segments) - 1; i >= 0; i-- {
		name, _ := json.Marshal(append(resolver.Choices(segments[i], hostIDs()), "free")[0])
		value = fmt.Sprintf("{%s:%s}", name, value)
	}
	return value
}

func FuzzLoad(f *testing.F) {
	f.Add(
		`{"effort":{"default":"low","agent_overrides":{"[":"max"},"host_levels":{"codex":["low"]}},"model_policy":{"low":1}}`,
	)
	f.Fuzz(func(t *testing.T, text string) {
		config, _ := tryLoad(text, "")
		if effort := config.Effort(named("gsd-planner")).Value; effort.Rank() < 0 && effort != resolver.Inherit {
			t.Errorf("resolved to %q", effort)
		}
		config.UnmatchedOverrides(nil)
	})
}
