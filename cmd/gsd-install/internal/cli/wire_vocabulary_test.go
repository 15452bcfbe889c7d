//go:build external && unix

package cli

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"gsd-install/hosts"
	"gsd-install/internal/jsonedit"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// This file has each host's places and settings, written down apart from the program's own tables.

func vocabularies() map[string]func(*drawnSetup) {
	return map[string]func(*drawnSetup){
		"claude": drawClaude, "codex": drawCodex, "copilot": drawCopilot, "gemini": drawGemini,
		"opencode": func(d *drawnSetup) {
			drawOpenCode(d, []string{".opencode"}, []string{"opencode.json", "opencode.jsonc"})
		},
		"kilo": func(d *drawnSetup) {
			drawOpenCode(d, []string{".kilo", ".kilocode"}, []string{"kilo.json", "kilo.jsonc", "opencode.json"})
		},
	}
}

// folders returns the user's folders, and each of the names in each project.
func (d *drawnSetup) folders(users []string, names ...string) []string {
	for _, project := range d.projects {
		for _, name := range names {
			users = append(users, project+"/"+name)
		}
	}
	return users
}

// scatter writes the agents a and b into some of the folders, and nearly always a into the first.
func (d *drawnSetup) scatter(folders []string, suffix string, content func(name, label string) string) {
	for i, dir := range folders {
		for _, name := range []string{"a", "b"} {
			label, times := name+" in "+dir, len(folders)
			if i == 0 && name == "a" {
				times = 1
			}
			if file := d.rarely(times, label, name, name, name, "deep/"+name, "z"+name); file != "" {
				d.write(dir+"/agents/"+file+suffix, content(name, label))
			}
		}
	}
}

func drawClaude(d *drawnSetup) {
	d.agents = append(d.agents, d.pick("built-in", "Explore", "general-purpose", "statusline-setup"))
	provider := d.drawProvider()
	switch d.rarely(4, "plugin", "installed", "under skills", "an entry with skills", "no agents") {
	case "an entry with skills":
		d.installSharedRoot()
	case "no agents":
		d.write("home/.claude/skills/x/.claude-plugin/plugin.json", `{"name": "kit", "agents": []}`)
		d.write("home/.claude/skills/x/agents/scout.md", agentTemplate("scout", ""))
		d.agents = append(d.agents, "kit:scout")
	case "installed":
		d.installPlugin("claude")
		d.agents = append(d.agents, "kit:scout")
	case "under skills":
		d.write("home/.claude/skills/x/.claude-plugin/plugin.json", `{"name": "kit"}`)
		d.write("home/.claude/skills/x/agents/scout.md", agentTemplate("scout", d.pick("scout", "", "effort: max\n")))
		d.agents = append(d.agents, "kit:scout")
	}
	folders := d.folders([]string{"home/.claude"}, ".claude")
	d.scatter(folders, ".md", func(name, label string) string {
		header := ""
		if effort := d.rarely(
			2,
			label+" effort",
			"low",
			"medium",
			"high",
			"xhigh",
			"max",
			"minimal",
			"HIGH",
			"med",
			"50",
			"auto",
		); effort != "" {
			header += "effort: " + effort + "\n"
		}
		return agentTemplate(name, header+d.rarely(2, label+" model", claudeModelLines()...))
	})
	for _, dir := range folders {
		if file := d.rarely(8, "skill in "+dir, "skills/s/SKILL.md", "commands/s.md"); file != "" {
			d.skills = append(d.skills, "s")
			d.write(dir+"/"+file, agentTemplate("s", d.rarely(2, "skill's effort in "+dir, "effort: low\n", "effort: max\n")+
				d.rarely(2, "skill's fork in "+dir, "context: fork\n", "context: fork\nagent: a\n")))
		}
	}
	variables := []string{
		"CLAUDE_CODE_EFFORT_LEVEL=high",
		"CLAUDE_CODE_SUBAGENT_EFFORT=xhigh",
		"CLAUDE_CODE_SUBAGENT_EFFORT=low",
		"CLAUDE_CODE_SUBAGENT_MODEL=sonnet",
		"CLAUDE_CODE_SUBAGENT_MODEL=claude-opus-4-6",
		"CLAUDE_CODE_SUBAGENT_MODEL_FORCE=1",
		"ANTHROPIC_MODEL=claude-sonnet-4-6",
		"ANTHROPIC_DEFAULT_HAIKU_MODEL=claude-haiku-4-5",
		"ANTHROPIC_DEFAULT_OPUS_MODEL=claude-opus-4-8",
		"ANTHROPIC_DEFAULT_SONNET_MODEL=claude-sonnet-4-6",
		"ANTHROPIC_DEFAULT_MODEL=claude-opus-4-7",
		"CLAUDE_CODE_ALWAYS_ENABLE_EFFORT=1",
	}
	env := func(label string, times int) string {
		if name, value, isSet := strings.Cut(d.rarely(times, label+" env", variables...), "="); isSet {
			return fmt.Sprintf(`"env": {%q: %q}`, name, value)
		}
		return ""
	}
	d.setenv(d.rarely(3, "variable", variables...))
	d.setenv(provider)
	d.setenv(d.rarely(20, "safe mode", "CLAUDE_CODE_SAFE_MODE=1"))
	d.write("home/.claude.json", "{"+env("state", 8)+"}")
	files := []string{"home/.claude/settings.json"}
	for _, dir := range folders[1:] {
		files = append(files, dir+"/settings.json", dir+"/settings.local.json")
	}
	for _, file := range files {
		keys := joinKeys(
			env(file, 12),
			d.drawModelSettings(file),
			d.rarely(
				4,
				file,
				`"maxEffortLevel": "high"`,
				`"maxEffortLevel": "low"`,
				`"effortLevel": "xhigh"`,
				`"model": "sonnet"`,
				`"model": "claude-opus-4-8"`,
				`"model": "fable"`,
				`"disableAllHooks": true`,
				`"permissions": {"deny": ["Agent(b)"]}`,
				`"modelSettings": {"sonnet": {"effortLevel": "low"}}`,
				`"modelSettings": {"opus": {"maxEffortLevel": "medium"}}`,
			),
		)
		if keys != "" {
			installed := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(d.read(file)), "{"), "}")
			d.write(file, "{"+joinKeys(keys, installed)+d.rarely(8, file+" fault", " // why\n", ",")+"}")
		}
	}
}

func claudeModelLines() (lines []string) {
	for model := range strings.FieldsSeq(`sonnet opus haiku sonnet haiku inherit fable sonnet[1m] claude-opus-4-6
		claude-haiku-4-5 claude-opus-4-5 Claude-Opus-4.8 anthropic/claude-sonnet-4.6 us.anthropic.claude-sonnet-4-6
		claude-haiku-4-5@20251001 claude-opus-9 team-fast ` + profileARN) {
		lines = append(lines, "model: "+model+"\n")
	}
	return lines
}

// drawProvider returns the variable that turns a cloud on, or "". The mock's own address makes any other run one
// through a gateway.
func (d *drawnSetup) drawProvider() string {
	cloud := d.rarely(2, "provider", "BEDROCK", "VERTEX", "FOUNDRY")
	if cloud == "" {
		return ""
	}
	if declared := d.rarely(3, "capabilities", "thinking", "effort,thinking", "effort,max_effort"); declared != "" {
		variable := d.pick("capabilities of", "ANTHROPIC_DEFAULT_HAIKU_MODEL", "ANTHROPIC_CUSTOM_MODEL_OPTION")
		d.setenv(variable + "=" + profileARN)
		d.setenv(variable + "_SUPPORTED_CAPABILITIES=" + declared)
	}
	switch region := d.rarely(3, "region", "AWS_REGION=eu-west-1", "AWS_DEFAULT_REGION=ap-south-1",
		"ANTHROPIC_BEDROCK_REGION_PREFIX=jp", "in a file"); region {
	case "":
	case "in a file":
		d.write("home/.aws/config", "[default]\nregion = eu-central-1\n")
	default:
		d.setenv(region)
	}
	return "CLAUDE_CODE_USE_" + cloud + "=1"
}

func (d *drawnSetup) drawModelSettings(file string) string {
	times := 16
	if file == claudeSettings {
		times = 3
	}
	return d.rarely(times, file+" models",
		`"availableModels": ["opus", "claude-sonnet-4-6"]`, `"availableModels": ["sonnet", "haiku"]`,
		`"availableModels": ["opus-4", "haiku"]`, `"availableModels": []`,
		`"availableModels": ["opus", "claude-haiku-4-5"]`,
		`"modelOverrides": {"claude-opus-4-6": "`+profileARN+`"}`, `"modelOverrides": {"claude-sonnet-5-6": "team-fast"}`,
		`"skillOverrides": {"s": "off"}`)
}

// installSharedRoot has Claude Code install a plugin whose entry takes one of the two skills at a marketplace's root.
func (d *drawnSetup) installSharedRoot() {
	d.write("market/.claude-plugin/marketplace.json", `{"name": "m", "owner": {"name": "o"},
		"plugins": [{"name": "kit", "source": "./", "strict": false, "skills": ["./skills/taken"]}]}`)
	for _, name := range []string{"taken", "left"} {
		d.write("market/skills/"+name+"/SKILL.md", agentTemplate(name, "effort: low\n"))
		d.skills = append(d.skills, "kit:"+name)
	}
	d.hostCommand("claude", "plugin", "marketplace", "add", d.path("market"))
	d.hostCommand("claude", "plugin", "install", "kit@m")
}

func drawCodex(d *drawnSetup) {
	d.agents = append(d.agents, "explorer")
	folders := d.folders([]string{"home/.codex"}, ".codex")
	role := func(name, label string) string {
		return codexRole(
			name,
			d.rarely(2, label+" effort", "low", "xhigh", "max", "ultra", "minimal", "none", "persistent", "High"),
			d.rarely(
				3,
				label+" model",
				"gpt-5.5",
				"gpt-6-sol",
				"openai/gpt-5.5",
				"gpt-6-luna-2026-09-01",
				"GPT-5.5",
				"team-fast",
			),
		)
	}
	d.scatter(folders, ".toml", role)
	for _, dir := range folders {
		config := d.rarely(
			6,
			dir+" model",
			"model = 'gpt-5.5'\n",
			"model = 'gpt-6-sol'\n",
		) + d.rarely(
			12,
			dir+" hooks",
			"features.hooks = false\n",
		) +
			"[agents]\n" + d.rarely(
			6,
			dir+" level",
			"default_subagent_reasoning_effort = 'high'\n",
		) +
			d.rarely(
				6,
				dir+" subagents' model",
				"default_subagent_model = 'gpt-5.6-sol'\n",
				"default_subagent_model = 'gpt-5.5'\n",
			) +
			d.rarely(
				5,
				dir+" role",
				"[agents.a]\ndescription = 'd'\n",
				"[agents.a]\ndescription = 'd'\nconfig_file = 'role.toml'\n",
			)
		d.write(dir+"/role.toml", role("a", dir+" role's"))
		d.write(dir+"/config.toml", config)
	}
	d.drawCodexProvider()
	for i, project := range d.projects {
		level := d.rarely([]int{3, 1, 6, 6}[i], "trust in "+project, "trusted", "trusted", "trusted", "untrusted")
		if level != "" {
			d.write(
				"home/.codex/config.toml",
				d.read("home/.codex/config.toml")+fmt.Sprintf("[projects.%q]\ntrust_level = %q\n", d.path(project), level),
			)
		}
	}
}

// drawCodexProvider may give the user a provider of their own, and a catalog in which one model lacks a level. The
// mock is always such a provider.
func (d *drawnSetup) drawCodexProvider() {
	const config = "home/.codex/config.toml"
	head := d.rarely(3, "provider", "model_provider = 'recorder'\n")
	if head != "" && d.rarely(2, "catalog", "own") != "" {
		catalog := decodeJSON[map[string][]map[string]any](d.hostCommand("codex", "debug", "models"))
		for _, model := range catalog["models"] {
			if model["slug"] == "gpt-6-sol" {
				model["supported_reasoning_levels"] = model["supported_reasoning_levels"].([]any)[1:3]
			}
		}
		d.write("home/.codex/own.json", string(text.JSON(catalog)))
		head += "model_catalog_json = 'own.json'\n"
	}
	if head != "" {
		head += "model_providers.recorder = {name = 'mine', base_url = 'http://127.0.0.1:9/v1'}\n"
	}
	d.write(config, head+d.read(config))
}

func drawCopilot(d *drawnSetup) {
	d.agents = append(d.agents, d.pick("built-in", "explore", "task"))
	if d.rarely(4, "plugin", "installed") != "" {
		d.installPlugin("copilot")
		d.agents = append(d.agents, "kit:scout")
	}
	d.scatter(d.folders([]string{"home/.copilot"}, ".github", ".claude"), ".md", func(name, label string) string {
		return agentTemplate(
			name,
			d.rarely(2, label+" effort", "reasoning-effort: low\n", "reasoning-effort: max\n", "effort: low\n")+
				d.rarely(3, label+" model", "model: claude-sonnet-5\n", "model: claude-opus-4.7\n"),
		)
	})
	d.write(
		"home/.copilot/settings.json",
		"{"+d.rarely(
			2,
			"settings",
			`"disableAllHooks": true`,
			`"subagents": {"disabledSubagents": ["b"]}`,
			`"subagents": {"agents": {"a": {"effortLevel": "high"}}}`,
			`"subagents": {"agents": {"a": {"model": "claude-sonnet-5"}}}`,
		)+"}",
	)
	if dir := d.rarely(2, "hooks off in", d.projects...); dir != "" {
		d.write(dir+"/.github/copilot/settings.json", `{"disableAllHooks": true}`)
	}
	if dir := d.rarely(2, "trust in", d.projects...); dir != "" {
		state := must(jsonedit.Parse(d.read("home/.copilot/config.json")))
		must(0, state.Set([]string{"trustedFolders"}, text.JSON([]string{d.path(dir)})))
		d.write("home/.copilot/config.json", state.String())
	}
}

func drawOpenCode(d *drawnSetup, names, files []string) {
	d.agents = append(d.agents, "explore")
	variable := strings.ToUpper(d.host) + "_CONFIG"
	users := []string{"home/.config/" + d.host, "home/" + names[0]}
	if d.rarely(4, "another folder", "yes") != "" {
		d.setenv(variable + "_DIR=$ROOT/more")
		users = append(users, "more")
	}
	folders := d.folders(users, names...)
	models := []string{"", `"model": "anthropic/claude-opus-4-7"`, `"model": "openai/gpt-5.5"`}
	if d.host == "opencode" {
		for model := range strings.FieldsSeq(`opencode/claude-sonnet-4-6 opencode/gpt-5.5 github-copilot/gpt-6-sol
			opencode/gpt-9 openrouter/anthropic/claude-haiku-4.5 zai/glm-5.3`) {
			models = append(models, `"model": "`+model+`"`)
		}
	}
	keys := func(label string) []string {
		return []string{
			d.pick(label+" model", models...),
			d.rarely(
				2,
				label+" effort",
				`"variant": "low"`,
				`"variant": "max"`,
				`"variant": "minimal"`,
				`"variant": "xhigh"`,
				`"reasoningEffort": "high"`,
			),
			d.rarely(10, label+" switch", `"disable": true`),
		}
	}
	d.scatter(folders, ".md", func(name, label string) string {
		header := strings.ReplaceAll(strings.ReplaceAll(joinKeys(keys(label)...), `"`, ""), ", ", "\n")
		return agentTemplate(name, header+"\n")
	})
	definition := func(label string) string { return `{"agent": {"a": {` + joinKeys(keys(label)...) + `}}}` }
	for _, dir := range slices.Concat(folders, d.projects) {
		if file := d.rarely(len(folders), "config in "+dir, append(files, "config.json")...); file != "" {
			d.write(dir+"/"+file, definition(dir))
		}
	}
	if d.rarely(6, "inline config", "yes") != "" {
		d.inline = definition("inline")
		d.setenv(variable + "_CONTENT=" + d.inline)
	}
}

func drawGemini(d *drawnSetup) {
	folders := d.folders([]string{"home/.gemini"}, ".gemini")
	d.write("home/.gemini/extensions/kit/gemini-extension.json", `{"name": "kit", "version": "1.0.0"}`)
	d.scatter(append(folders, "home/.gemini/extensions/kit"), ".md", func(name, label string) string {
		return agentTemplate(
			name,
			d.rarely(
				2,
				label+" model",
				"model: gemini-3.5-flash\n",
				"model: gemini-3.6-flash\n",
				"model: gemini-3.1-flash-lite\n",
				"model: gemini-3-pro-preview\n",
				"model: gemini-3-flash-preview\n",
			)+
				d.rarely(
					4,
					label+" keys",
					"color: red\n",
					"tools: [Read]\n",
					"tools: [read_file]\n",
				),
		)
	})
	if d.rarely(8, "a link", "b") != "" {
		d.write("elsewhere.md", agentTemplate("b", ""))
		d.link("home/.gemini/agents/b.md", "elsewhere.md")
	}
	accepted := map[string]string{}
	if content := d.read(d.start + "/.gemini/agents/a.md"); d.pick("accepted", "a", "a", "") != "" {
		accepted["a"] = fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	}
	d.write("home/.gemini/acknowledgments/agents.json", text.IndentedJSON(map[string]any{d.path(d.start): accepted}))
	for _, dir := range folders {
		d.write(dir+"/settings.json", "{"+joinKeys(
			`"security": {"auth": {"selectedType": "gemini-api-key"}}`,
			d.rarely(
				3,
				dir+" settings",
				`"agents": {"overrides": {"a": {"enabled": false}}}`,
				`"modelConfigs": {"customOverrides": []}`,
				`"modelConfigs": {"customOverrides": [`+string(
					hosts.ForRuntime("gemini").SettingsItems("a", resolver.Medium)[0],
				)+`]}`,
			),
		)+"}")
	}
}
