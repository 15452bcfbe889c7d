package codex

import (
	"path/filepath"
	"strings"
	"testing"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

const subagentLevelKey = "agents.default_subagent_reasoning_effort"

func TestArgumentsChooseTheLevelOfSubagents(t *testing.T) {
	at := func(level string) []configFile {
		return []configFile{{Agents: map[string]any{"default_subagent_reasoning_effort": level}, path: level}}
	}
	s := host.Surroundings{GlobalDir: "home", ReadFile: func(path string) []byte {
		if path == filepath.Join("home", "cheap.config.toml") {
			return []byte(subagentLevelKey + " = 'low'")
		}
		return nil
	}}
	users := configFiles{global: at("high")}
	projects := configFiles{projects: at("xhigh"), global: at("high")}
	managed := configFiles{managed: at("max")}
	for _, c := range []struct {
		files configFiles
		args  string
		want  resolver.Effort
	}{
		{users, "exec --json -c -p", "high"},
		{users, "--profile cheap", "low"},
		{users, "exec --profile=cheap", "low"},
		{users, "-pcheap", "low"},
		{users, "-p=cheap", "low"},
		{users, "exec -- -p cheap", "high"},
		{users, "-p cheap -c KEY=medium", "medium"},
		{users, "-c KEY=low --config KEY='medium'", "medium"},
		{users, `--config=KEY="low" -c other=1 -c =`, "low"},
		{users, `-cKEY="low`, "low"},
		{users, "-c agents={default_subagent_reasoning_effort='low'}", "low"},
		{projects, "-p cheap", "xhigh"},
		{projects, "-c KEY=low", "low"},
		{managed, "-c KEY=low", "max"},
	} {
		args := strings.Fields(strings.ReplaceAll(c.args, "KEY", subagentLevelKey))
		if got := c.files.rules(s, args).subagentLevel.Value; got != c.want {
			t.Errorf("%s: the level is %q, want %q", c.args, got, c.want)
		}
	}
}

func TestAnOverrideIsAFlagAndNamesNoProvider(t *testing.T) {
	args := strings.Fields("-c model_provider=recorder -c model_reasoning_effort=low -c model=m")
	rules := configFiles{}.rules(host.Surroundings{}, args)
	if rules.gateway().IsSet() || rules.sessionLevel.Source.Kind != resolver.Flag || rules.sessionModel.Value != "m" {
		t.Errorf("%+v", rules)
	}
}

func FuzzOverrides(f *testing.F) {
	f.Add(subagentLevelKey + "=low")
	f.Add(`model="a`)
	f.Fuzz(func(t *testing.T, override string) {
		configs := overridesIn([]string{"--config=" + override})
		if len(configs) != 1 || configs[0].Provider != "" || configs[0].Projects != nil {
			t.Errorf("%q gives %+v", override, configs)
		}
	})
}
