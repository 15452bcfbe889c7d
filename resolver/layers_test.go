package resolver

import (
	"strings"
	"testing"
)

func layered(t *testing.T, personal, project, home string) *Config {
	t.Helper()
	config, err := Load(Inputs{
		Personal: File{"personal", []byte(personal)},
		Project:  File{"project", []byte(project)},
		Home:     File{"home", []byte(home)},
		Hosts:    []Runtime{Claude, "codex"},
	})
	if err != nil || len(config.Warnings) > 0 {
		t.Fatal(err, config.Warnings)
	}
	return config
}

func TestThePersonalLayerBeatsEveryKeyOfTheOtherFiles(t *testing.T) {
	config := layered(t, `{"effort": {"default": "low"}, "runtime": "codex"}`,
		`{"effort": {"agent_overrides": {"a": "max"}}, "runtime": "api"}`, `{"effort": {"default": "medium"}}`)
	for _, c := range []struct {
		view    *Config
		effort  Effort
		runtime Runtime
	}{{config, Low, "codex"}, {config.Shared(), Max, API}, {config.HomeOnly(), Medium, Claude}} {
		if got := c.view.Effort(Agent{Name: "a"}).Value; got != c.effort || c.view.Runtime() != c.runtime {
			t.Errorf("got %s on %s, want %s on %s", got, c.view.Runtime(), c.effort, c.runtime)
		}
	}
}

func TestTheLowestCeilingCapsAllButAnOverride(t *testing.T) {
	config := layered(t, `{"effort": {"ceiling": "max"}}`,
		`{"effort": {"ceiling": "xhigh", "agent_overrides": {"a": "max", "b": "low"}},
		  "dynamic_routing": {"enabled": true, "max_escalations": 5}}`, `{"effort": {"ceiling": "medium"}}`)
	ceiling := config.Ceiling()
	for name, level := range map[string]Sourced[Effort]{
		"a project's override": config.Effort(Agent{Name: "a"}),
		"a built-in tier":      config.Effort(Agent{Name: "gsd-planner"}),
		"an escalation":        config.Execution(Invocation{Agent: Agent{Name: "b"}, Attempt: new(4)}).Effort,
	} {
		if got := ceiling.Limit(level).Value; got != Medium {
			t.Errorf("%s gets %s", name, got)
		}
	}
	if got := config.Governance().DepthEffort[HighAssurance]; got != Medium {
		t.Errorf("a governed slice gets %s", got)
	}
	flagged := config.Execution(Invocation{Effort: FromFlag(Max, "--effort")}).Effort
	if got := ceiling.Limit(flagged).Value; got != Max {
		t.Errorf("--effort gets %s", got)
	}
}

func TestSomeoneElsesAgentHasNoEffortUntilTheConfigSetsOne(t *testing.T) {
	config := layered(
		t,
		"",
		`{"effort": {"agent_overrides": {"scout": "low", "kit:rev*": "max", "cafe\u0301": "low"}}}`,
		"",
	)
	for agent, want := range map[Agent]Effort{
		{Name: "other", Model: "opus", Effort: Medium}: "",
		{Name: "kit:scout", BareName: "scout"}:         Low,
		{Name: "kit:review", BareName: "review"}:       Max,
		{Name: "caf\u00e9"}:                            Low,
	} {
		if got := config.ConfiguredEffort(agent).Value; got != want {
			t.Errorf("%+v gets %q, want %q", agent, got, want)
		}
	}
}

func TestKeysAndValuesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"effort.agent_overrides.net-4.8 HIGH":    `effort|agent_overrides|net-4.8 "high"`,
		"effort.routing_tier_defaults.Heavy low": `effort|routing_tier_defaults|heavy "low"`,
		"effort.host_levels.codex high,low":      `effort|host_levels|codex ["low","high"]`,
		"dynamic_routing.enabled True":           `dynamic_routing|enabled true`,
		"dynamic_routing.max_escalations 2":      `dynamic_routing|max_escalations 2`,
		"resolve_model_ids omit":                 `resolve_model_ids "omit"`,
		"effort.defualt low":                     `did you mean "default"?`,
		"effort.default hihg":                    `did you mean "high"?`,
		"model_profile qualty":                   `did you mean "quality"?`,
		"effort low":                             "holds keys; add one of agent_overrides",
		"effort.default.x low":                   "holds a value",
		"effort.agent_overrides. low":            "is no key here",
	} {
		key, value, _ := strings.Cut(typed, " ")
		path, err := ParseKeyPath(key, []Runtime{"codex"})
		var encoded []byte
		if err == nil {
			encoded, err = path.Encode(value)
		}
		got := strings.Join(path.Names, "|") + " " + string(encoded)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", typed, got, want)
		}
	}
}

func TestAProjectsInheritGivesWayOnlyToACeilingOfTheUsers(t *testing.T) {
	const ceiling, inherit = `{"effort": {"ceiling": "low"}}`, `{"effort": {"default": "inherit"}}`
	for name, c := range map[string]struct {
		config *Config
		want   Effort
	}{
		"a personal ceiling":    {layered(t, ceiling, inherit, "{}"), Low},
		"a ceiling in the home": {layered(t, "{}", inherit, ceiling), Low},
		"the project's own ceiling": {
			layered(t, "{}", `{"effort": {"default": "inherit", "ceiling": "low"}}`, "{}"), Inherit,
		},
		"the user's own inherit": {layered(t, ceiling, "{}", inherit), Inherit},
	} {
		if got := c.config.Ceiling().Limit(c.config.Effort(Agent{Name: "a"})).Value; got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
