package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"gsd-install/cmd/gsd-install/internal/verify"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
)

func TestVerifyBelievesTheWireWhereListIsWrong(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.template("a", "effort: low\nmodel: "+quirkyModel+"\n")
	s.expect(0, "install", "--claude", "--templates", "t")
	s.says(2, "verify", "list was wrong about this setup: it predicted low, and the wire had max")

	// The stand-in ignores the cap, so here the wrong prediction is a failure and the wire a pass.
	s.template("a", "effort: high\n")
	s.expect(0, "install")
	s.write("home/.claude/settings.json", `{"maxEffortLevel": "low"}`)
	s.says(0, "verify", "it predicted low, and the wire had high")
}

// secretsIn plants a key, a command and a URL at every level of a value.
func secretsIn(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for name, inner := range value {
			value[name] = secretsIn(inner)
		}
		maps.Copy(value, map[string]any{"apiKey": "sk-PLANTED", "command": "sh -c PLANTED", "url": "https://PLANTED.test"})
	case []any:
		for i, inner := range value {
			value[i] = secretsIn(inner)
		}
	}
	return value
}

func (s *scratch) plantEverywhere() {
	const settings = `{"model": "https://PLANTED.test/m", "env": {"ANTHROPIC_BASE_URL": "https://PLANTED.test", ` +
		`"TOKEN": "PLANTED",
		"CLAUDE_CODE_EXTRA_BODY": "{\"key\": \"PLANTED\"}"}, "hooks": {"Stop": [{}]}, "permissions": {"deny": ` +
		`["Bash(PLANTED)"]},
		"modelSettings": {"opus": {}}, "subagents": {"agents": {"a": {}}}, "agent": {"a": {"prompt": "PLANTED", ` +
		`"options": {}}},
		"agents": {"overrides": {"a": {"modelConfig": {}}}, "r": {"description": "PLANTED"}}, "effort": {"governance": {}},
		"modelConfigs": {"customOverrides": [{"modelConfig": {"generateContentConfig": {"httpOptions": {}}}}]},
		"name": "kit", "version": "1", "plugins": {"kit@m": [{"installPath": %q}]}, "installedPlugins": [{"cache_path": ` +
		`%[1]q}]}`
	planted := secretsIn(decodeJSON[any](fmt.Sprintf(settings, s.path("kit"))))
	agent := agentTemplate(
		"a",
		"hooks: {Stop: PLANTED}\ntools: Bash(PLANTED)\neffort: low # PLANTED\nx: PLANTED\n",
	) + "PLANTED"
	for _, dir := range strings.Fields(`home work kit home/.claude work/.claude home/.codex work/.codex ` +
		`home/.copilot work/.github
		home/.config/opencode work/.opencode home/.config/kilo work/.kilo home/.gemini work/.gemini ` +
		`home/.gemini/extensions/kit
		home/.claude/skills/kit`) {
		for _, name := range strings.Fields(`settings.json settings.local.json .claude.json config.json opencode.json ` +
			`kilo.jsonc
			copilot/settings.json plugins/installed_plugins.json plugins/known_marketplaces.json .claude-plugin/plugin.json
			gemini-extension.json hooks.json .planning/config.json .gsd/defaults.json auth.json .env`) {
			s.write(dir+"/"+name, string(must(json.Marshal(planted))))
		}
		s.write(dir+"/config.toml", string(must(toml.Marshal(planted))))
		s.write(dir+"/agents/a.md", agent)
		s.write(dir+"/agents/a.toml", codexRole("a", "low", "")+"notify = ['PLANTED']\nother = 'PLANTED'\n")
	}
	for _, name := range strings.Fields("OPENCODE_CONFIG_CONTENT KILO_CONFIG_CONTENT CLAUDE_CODE_EXTRA_BODY " +
		"ANTHROPIC_MODEL GH_TOKEN") {
		s.env = append(s.env, name+"="+string(must(json.Marshal(planted))))
	}
}

func TestNothingThatIsPlantedAnywhereReachesTheStage(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.plantEverywhere()
	s.expect(0, "live", "on", "--host", "claude,codex,copilot,opencode")
	s.call("set", "a", "high", "--global")
	for _, h := range hosts.All() {
		env := workspace.Environment{Disk: s.disk, Environ: s.env, Dir: s.path("work")}
		ws := must(workspace.Locate(env, workspace.Options{Hosts: []*host.Host{h}}))
		must(0, ws.LoadConfig())
		jobs, _, err := verify.AgentJobs(ws, []string{"a"}, nil, nil)
		stage := must(jobs, err)[0].Stage(s.path("stage"))
		for name, content := range stage.Files {
			if strings.Contains(content, "PLANTED") || !strings.HasPrefix(name, s.path("stage")) {
				t.Errorf("%s is given %s: %.500s", h.Title, name, content)
			}
		}
		if given := fmt.Sprint(stage.Env, stage.Inline); strings.Contains(given, "PLANTED") || len(stage.Files) < 10 {
			t.Errorf("%s is given %d files, and %.500s", h.Title, len(stage.Files), given)
		}
	}
}
