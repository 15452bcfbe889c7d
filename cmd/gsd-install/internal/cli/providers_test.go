package cli

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// The rule of this file: there are three answers, yes, no and unknown, on whichever provider the user has.

const (
	claudeSettings = "home/.claude/settings.json"
	profileARN     = "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1b2c3"
	onBedrock      = "CLAUDE_CODE_USE_BEDROCK=1"
)

// shows fails unless list has the state, the effort and the model for the agent a, in that order and joined by spaces.
func (s *scratch) shows(h, want string) {
	s.t.Helper()
	row := s.list(h)["a"]
	if got := strings.Join([]string{row.State, row.Effort, row.Model}, " "); got != want {
		s.t.Errorf("a on %s is %q, want %q: %+v", h, got, want, row)
	}
}

func TestListIsRightOnEachProviderOfClaudeCode(t *testing.T) {
	t.Parallel()
	const capable = "ANTHROPIC_DEFAULT_OPUS_MODEL=" + profileARN + " ANTHROPIC_DEFAULT_OPUS_MODEL_SUPPORTED_CAPABILITIES="
	for name, c := range map[string]struct{ env, settings, model, want string }{
		"haiku on Bedrock":       {onBedrock, "", "haiku", "overridden  claude-haiku-4-5"},
		"haiku on Foundry":       {"CLAUDE_CODE_USE_FOUNDRY=1", "", "haiku", "overridden  claude-haiku-4-5"},
		"the session on Foundry": {"CLAUDE_CODE_USE_FOUNDRY=1", "", "", "in_step xhigh sonnet"},
		"a profile":              {onBedrock, "", profileARN, "not_applied  " + profileARN},
		"a profile with effort": {
			onBedrock + " " + capable + "effort,thinking", "", profileARN, "not_applied high " + profileARN,
		},
		"a profile with xhigh": {
			onBedrock + " " + capable + "effort,xhigh_effort", "", profileARN, "in_step xhigh " + profileARN,
		},
		"a model newer than we are": {onBedrock, "", "claude-opus-9", "unknown  claude-opus-9"},
		"an unmeasured provider":    {"CLAUDE_CODE_USE_MANTLE=1", "", "opus", "unknown  opus"},
		"a mapped model": {
			onBedrock, `"modelOverrides": {"claude-opus-4-6": "` + profileARN + `"}`, "claude-opus-4-6",
			"overridden high " + profileARN,
		},
		"an alias that is narrowed": {
			"", `"availableModels": ["opus", "claude-sonnet-4-6"]`, "sonnet", "overridden high claude-sonnet-4-6",
		},
		"a family beside one of its versions": {
			"", `"availableModels": ["opus", "sonnet", "claude-sonnet-4-6"]`, "sonnet", "overridden high claude-sonnet-4-6",
		},
		"sonnet in Europe":  {onBedrock + " AWS_DEFAULT_REGION=eu-west-1", "", "sonnet", "overridden  claude-sonnet-4-5"},
		"a profile in Asia": {onBedrock + " AWS_PROFILE=asia", "", "sonnet", "overridden  claude-sonnet-4-5"},
		"two regions": {
			onBedrock + " AWS_REGION=eu-west-1 AWS_DEFAULT_REGION=us-east-1", "", "sonnet", "overridden  claude-sonnet-4-5",
		},
		"an alias that a cloud may not use": {
			onBedrock, `"availableModels": ["claude-sonnet-4-6"]`, "sonnet", "unknown  ",
		},
		"a global prefix": {
			onBedrock + " AWS_PROFILE=asia ANTHROPIC_BEDROCK_REGION_PREFIX=global", "", "sonnet", "in_step xhigh sonnet",
		},
		"opus beside a session on a profile": {
			onBedrock, `"model": "` + profileARN + `"`, "opus", "overridden  " + profileARN,
		},
		"a profile with a context size": {
			onBedrock + " " + capable + "effort,xhigh_effort", "", profileARN + "[1m]", "in_step xhigh " + profileARN + "[1m]",
		},
		"an override in Europe": {
			onBedrock + " AWS_REGION=eu-west-1", `"modelOverrides": {"claude-sonnet-5-6": "team"}`,
			"sonnet", "in_step xhigh team",
		},
		"a spelling that an entry does not match": {
			"", `"availableModels": ["opus", "claude-sonnet-4-6"]`, "claude-sonnet-4.6", "in_step xhigh claude-opus-5-6",
		},
		"the session's family, at a permitted version": {
			"", `"availableModels": ["opus-4"]`, "opus", "in_step xhigh claude-opus-4-8",
		},
		"a variable stands in for a model that is not permitted": {
			"CLAUDE_CODE_SUBAGENT_MODEL=sonnet", `"availableModels": ["opus", "sonnet"]`, "haiku", "in_step xhigh sonnet",
		},
		"an alias whose own model a cloud may not use": {
			onBedrock + " ANTHROPIC_DEFAULT_HAIKU_MODEL=" + profileARN, `"availableModels": ["haiku"]`, "haiku", "unknown  ",
		},
		"an alias whose model a cloud spells with a date": {
			onBedrock, `"availableModels": ["opus", "claude-haiku-4-5"]`, "haiku", "unknown  ",
		},
		"an alias whose whole family a cloud may use": {
			onBedrock, `"availableModels": ["opus", "haiku"]`, "haiku", "overridden  claude-haiku-4-5",
		},
		"an entry that is no start of a name with a date": {
			"", `"availableModels": ["opus", "claude-haiku-4-5"]`, "claude-haiku-4-5@20251001", "in_step xhigh claude-opus-5-6",
		},
		"an entry with a date, and a name without": {
			"", `"availableModels": ["opus", "claude-opus-4-5-20251101"]`, "claude-opus-4-5", "unknown  ",
		},
		"an alias beside a cloud's spelling": {"", `"availableModels": ["claude-haiku-4-5@20251001"]`, "haiku", "unknown  "},
		"an entry that is spelled as the name is": {
			"", `"availableModels": ["claude-opus-4-8@20260101"]`, "claude-opus-4-8@20260101",
			"in_step xhigh claude-opus-4-8@20260101",
		},
		"a short entry":   {"", `"availableModels": ["opus-4"]`, "claude-opus-4-8", "in_step xhigh claude-opus-4-8"},
		"a default model": {"ANTHROPIC_DEFAULT_MODEL=claude-opus-4-8", "", "", "in_step xhigh claude-opus-4-8"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScratch(t)
			s.env = append(s.env, strings.Fields(c.env)...)
			s.write(claudeSettings, "{"+c.settings+"}")
			s.write("home/.aws/config", "[profile asia]\nregion = ap-south-1\n")
			s.handWritten("claude", "a", "", c.model)
			s.run("set a xhigh")
			s.shows("claude", c.want)
		})
	}
}

func TestAModelThatMayNotArriveIsUnknownEvenWithNoLevelToSend(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.env = append(s.env, "CLAUDE_CODE_USE_VERTEX=1")
	s.write(claudeSettings, `{"availableModels": ["opus", "claude-haiku-4-5"]}`)
	s.handWritten("claude", "a", "", "")
	s.run("set a inherit --model haiku")
	s.shows("claude", "unknown  ")
}

func TestTheHostsOwnListWinsOverOurs(t *testing.T) {
	t.Parallel()
	const codexList = `{"models": [{"slug": "gpt-7-nova", "default_reasoning_level": "low",
		"supported_reasoning_levels": [{"effort": "low"}, {"effort": "high"}]}]}`
	onOpenCode := func(model, level, want string) func(*scratch) {
		return func(s *scratch) {
			s.write("home/.cache/opencode/models.json", `{"acme": {"models": {"m.1": {"reasoning": true,
				"reasoning_options": [{"type": "effort", "values": ["none", "low", "high"]}]}}}}`)
			s.handWritten("opencode", "a", "", model)
			s.run("set a " + level)
			s.shows("opencode", want+" "+model)
		}
	}
	rows(t, map[string]func(*scratch){
		"a level that a reseller's model lacks": onOpenCode("opencode/claude-sonnet-4-6", "xhigh", "in_step high"),
		"a cached model":                        onOpenCode("acme/m.1", "low", "in_step low"),
		"a level that a cached model lacks":     onOpenCode("acme/m.1", "medium", "not_applied "),
		"a model in no list":                    onOpenCode("mine/claude-sonnet-4-6", "low", "unknown "),
		"an unknown is named, and is no problem": func(s *scratch) {
			onOpenCode("mine/m", "low", "unknown ")(s)
			s.says(0, "status", "its level is unknown: the variants of the model \"mine/m\" are not known here")
		},
		"variants in the user's config": func(s *scratch) {
			s.write("home/.config/opencode/opencode.json",
				`{"provider": {"openai": {"models": {"gpt-5.5": {"variants": {"low": {"disabled": true}}}}}}}`)
			onOpenCode("openai/gpt-5.5", "low", "unknown ")(s)
		},
		"a model that the config excludes": func(s *scratch) {
			onOpenCode("openai/gpt-5.5", "low", "in_step low")(s)
			for _, config := range []string{
				`"disabled_providers": ["openai"]`, `"enabled_providers": ["x"]`,
				`"provider": {"openai": {"blacklist": ["gpt-5.5"]}}`, `"provider": {"openai": {"whitelist": ["x"]}}`,
			} {
				s.write("home/.config/opencode/opencode.json", "{"+config+"}")
				s.says(2, "status", "it cannot start, because")
			}
			s.write("work/opencode.json", `{"provider": {"openai": {"whitelist": ["gpt-5.5"]}}}`)
			s.run("status")
		},
		"the hook asks for no model that Codex does not list": func(s *scratch) {
			s.write(homeConfig, `{"effort": {"agent_models": {"codex": {"explorer": "glm-5.1"}}}}`)
			s.typed = `{"tool_name": "spawn_agent", "model": "gpt-5.5", "tool_input": {"agent_type": "explorer"}}`
			if answer := s.expect(0, "hook", "codex").stdout; strings.Contains(answer, "glm") {
				s.t.Error(answer)
			}
		},
		"a spelling that the cache lacks": func(s *scratch) {
			s.write("home/.cache/opencode/models.json", `{"github-copilot": {"models": {"claude-sonnet-4.6": {}}}}`)
			s.handWritten("opencode", "a", "", "")
			s.says(1, "set a --model github-copilot/claude-sonnet-4-6", "no model that we know")
		},
		"a session's model that lacks the level": func(s *scratch) {
			s.write("home/.config/opencode/opencode.json", `{"model": "opencode/claude-sonnet-4-6"}`)
			s.handWritten("opencode", "a", "", "")
			s.run("live on", "set a xhigh")
			s.shows("opencode", "unknown  ")
			s.says(2, "verify a", "cannot be proven on a stand-in")
			s.run("set a low")
			s.shows("opencode", "in_step low ")
		},
		"a listed model beside a session on another": func(s *scratch) {
			s.write("home/.codex/config.toml", "model = 'own'\n")
			s.run("set worker high --model gpt-5.5")
			s.says(2, "status", "live on")
		},
		"a role that cannot start": func(s *scratch) {
			s.handWritten("codex", "a", "max", "gpt-5.5")
			s.says(2, "status", "refuses to spawn it")
		},
		"a project's own catalog": func(s *scratch) {
			s.write("home/.codex/config.toml", fmt.Sprintf("projects.'%s'.trust_level = 'trusted'\n", s.path("work")))
			s.write("work/.codex/config.toml", "model_catalog_json = 'own.json'\n")
			s.write("work/.codex/own.json", codexList)
			s.handWritten("codex", "a", "medium", "gpt-7-nova")
			s.shows("codex", "left_alone  gpt-7-nova")
		},
		"a hand edit stays in sight after another agent is set": func(s *scratch) {
			s.handWritten("claude", "a", "", "")
			s.handWritten("claude", "b", "", "")
			s.run("set a high", "set b high")
			s.replace(claudeAgents+"a.md", "high", "xhigh")
			s.run("set b low")
			s.says(2, "check", "-effort: xhigh")
		},
		"a cap does not hide that live is off": func(s *scratch) {
			s.write(claudeSettings, `{"maxEffortLevel": "high"}`)
			s.run("set Explore xhigh")
			s.says(2, "status", "live on")
		},
		"Codex's cache": func(s *scratch) {
			s.write("home/.codex/models_cache.json", codexList)
			s.handWritten("codex", "a", "", "")
			s.run("set a medium --model gpt-7-nova")
			s.shows("codex", "in_step low gpt-7-nova")
			s.write("home/.codex/config.toml", "model_provider = 'mine'\n")
			s.run("effort-sync")
			s.shows("codex", "in_step medium gpt-7-nova")
		},
		"the hook asks for no level that the cached model lacks": func(s *scratch) {
			s.write("home/.codex/own.json", codexList)
			s.write("home/.codex/config.toml", "model = 'gpt-7-nova'\nmodel_catalog_json = 'own.json'\n")
			s.write(homeConfig, `{"effort": {"agent_overrides": {"explorer": "medium"}}}`)
			s.typed = `{"tool_name": "spawn_agent", "model": "gpt-7-nova", "tool_input": {"agent_type": "explorer"}}`
			s.says(0, "hook codex", `"reasoning_effort":"low"`)
		},
		"nor for a ceiling that it lacks": func(s *scratch) {
			s.write("home/.codex/models_cache.json", strings.ReplaceAll(codexList, `"low"`, `"medium"`))
			s.write(homeConfig, `{"effort": {"ceiling": "low", "agent_overrides": {"explorer": "high"}}}`)
			s.typed = `{"tool_name": "spawn_agent", "model": "gpt-7-nova", "tool_input": {"agent_type": "explorer"}}`
			if answer := s.expect(0, "hook", "codex").stdout; strings.Contains(answer, "low") {
				s.t.Error(answer)
			}
		},
		"each host's own words for a level": func(s *scratch) {
			s.handWritten("claude", "a", "Med", "")
			s.shows("claude", "left_alone medium ")
			s.handWritten("codex", "a", "High", "gpt-5.5")
			s.shows("codex", "left_alone  gpt-5.5")
		},
		"settings that a server has pushed": func(s *scratch) {
			s.write("home/.claude/remote-settings.json", `{"maxEffortLevel": "low", "env": {"OTHER": "1"}}`)
			s.handWritten("claude", "a", "", "")
			s.run("set a high")
			s.shows("claude", "overridden low ")
			s.says(2, "verify", "this cannot be proven, because")
		},
	})
}

func TestAModelGoesToTheHostsThatCanRunIt(t *testing.T) {
	t.Parallel()
	modelsIn := func(s *scratch) string { return gjson.Get(s.read(homeConfig), "effort.agent_models|@keys").Raw }
	goesTo := func(env, args, want string) func(*scratch) {
		return func(s *scratch) {
			s.env = append(s.env, env)
			for _, h := range []string{"claude", "codex", "opencode"} {
				s.handWritten(h, "a", "", "")
			}
			if said := s.expect(0, strings.Fields("set a --model "+args)...).stderr; strings.Contains(said, `mean "anthropic/`) {
				s.t.Errorf("another account's model is suggested: %s", said)
			}
			if got := modelsIn(s); got != `["`+want+`"]` {
				s.t.Errorf("the model is set for %s", got)
			}
			s.has(map[string]string{
				"claude": claudeAgents + "a.md", "opencode": "home/.config/opencode/agents/a.md",
			}[want], strings.Fields(args)[0])
		}
	}
	const gateway = "ANTHROPIC_BASE_URL=https://gateway.example.com"
	const pin = `{"model_overrides": {"gsd-planner": "opencode/claude-opus-4-8"}}`
	rows(t, map[string]func(*scratch){
		"Copilot's account":  goesTo("A=", "github-copilot/claude-sonnet-4.6", "opencode"),
		"OpenCode's account": goesTo("A=", "opencode/gpt-5.5", "opencode"),
		"OpenRouter":         goesTo("A=", "openrouter/anthropic/claude-opus-4.8", "opencode"),
		"Bedrock's spelling": goesTo("A=", "us.anthropic.claude-haiku-4-5-20251001-v1:0 --host claude,codex", "claude"),
		"a profile":          goesTo("A=", profileARN+" --force", "claude"),
		"a gateway's name":   goesTo(gateway, "team-fast --force", "claude"),
		"another vendor's model behind a gateway": goesTo(gateway, "gpt-5.5 --force --host claude", "claude"),
		"names that Codex cannot have": func(s *scratch) {
			s.handWritten("codex", "a", "", "")
			s.says(1, "set a --model gpt-5.5[1m]", "no model that we know")
			s.handWritten("claude", "a", "", "")
			s.says(1, "set a --model opus[2m]", "no model that we know")
			s.expect(1, "set", "a", "--force", "--model", "a\nb")
		},
		"a pin with a provider": func(s *scratch) {
			s.write(homeConfig, pin)
			s.run("install --host claude,codex,copilot,opencode")
			s.has("home/.config/opencode/agents/gsd-planner.md", "opencode/claude-opus-4-8")
			s.lacks(claudeAgents+"gsd-planner.md", "opencode/")
			s.lacks("home/.copilot/agents/gsd-planner.agent.md", "opencode/")
			s.env = append(s.env, gateway)
			s.run("install")
			s.has(claudeAgents+"gsd-planner.md", "opencode/claude-opus-4-8")
		},
		"a team's files follow only the project's gateway": func(s *scratch) {
			s.write(projectConfig, pin)
			s.env = append(s.env, gateway)
			s.run("install --local --claude")
			s.lacks("work/.claude/agents/gsd-planner.md", "opencode/")
			s.write("work/.claude/settings.json", `{"env": {"ANTHROPIC_BASE_URL": "https://gateway.example.com"}}`)
			s.run("install --local --claude")
			s.has("work/.claude/agents/gsd-planner.md", "opencode/")
		},
		"a role at ultra": func(s *scratch) {
			s.write("work/t/a.toml", codexRole("a", "ultra", ""))
			s.run("add t --host claude,codex", "check", "effort-sync --check", "status")
			s.has("home/.codex/agents/a.toml", `"ultra"`)
			s.has(claudeAgents+"a.md", "effort: max")
			s.run("config set effort.ceiling high")
			s.has("home/.codex/agents/a.toml", `"high"`)
			s.run("config unset effort.ceiling")
			s.has("home/.codex/agents/a.toml", `"ultra"`)
		},
		"a version manager's shim": func(s *scratch) {
			if runtime.GOOS == "windows" {
				s.t.Skip("the shim is a shell script")
			}
			s.write("shim", "#!/bin/sh\nexec \"$HOME/.versions/claude\" \"$@\"\n")
			s.run("install --claude")
			s.says(2, "verify --bin claude="+s.path("shim"), "name the real program with --bin claude=PATH")
		},
	})
}

// skillsListed returns the name and the origin of each skill that is not built in.
func (s *scratch) skillsListed() string {
	var names []string
	listed := s.expect(0, "list", "--skills", "--json").stdout
	for _, skill := range gjson.Get(listed, `skills.#(origin!="built-in")#`).Array() {
		names = append(names, skill.Get("name").Str+"="+skill.Get("origin").Str)
	}
	return strings.Join(names, " ")
}

func TestOnlyTheSkillsAndAgentsThatLoadAreListed(t *testing.T) {
	t.Parallel()
	withPlugin := func(s *scratch, declarations string) {
		s.write(claudeSettings, `{"enabledPlugins": {"kit@m": true}, "skillOverrides": {"off": "off", "kit:one": "off"}}`)
		s.write("home/.claude/plugins/installed_plugins.json", fmt.Sprintf(
			`{"plugins": {"kit@m": [{"installPath": %q, "entryDeclarations": {%s}}]}}`, s.path("kit"), declarations))
		s.write("kit/skills/one/SKILL.md", agentTemplate("one", ""))
		s.write("kit/skills/two/SKILL.md", agentTemplate("two", ""))
		s.skill("off", "")
	}
	lists := func(s *scratch, want string) {
		if got := s.skillsListed(); got != want {
			s.t.Errorf("the skills are %q, want %q", got, want)
		}
	}
	rows(t, map[string]func(*scratch){
		"a built-in skill": func(s *scratch) {
			s.write(claudeAgents+".keep", "")
			s.run("set --skill simplify low", "live on")
			s.says(0, "list --skills simplify", "you set it, through live")
		},
		"a skill that is only hidden from the model": func(s *scratch) {
			s.write(claudeSettings, `{"skillOverrides": {"mine": "name-only"}}`)
			s.skill("mine", "")
			s.says(0, "list --skills", "mine")
		},
		"an install that has no copy of its entry": func(s *scratch) {
			withPlugin(s, "")
			s.replace("home/.claude/plugins/installed_plugins.json", `, "entryDeclarations": {}`, "")
			s.write("home/.claude/plugins/known_marketplaces.json", fmt.Sprintf(`{"m": {"installLocation": %q}}`, s.path("m")))
			s.write(
				"m/.claude-plugin/marketplace.json",
				`{"plugins": [{"name": "kit", "source": "./", "skills": ["./skills/two"]}]}`,
			)
			lists(s, "kit:two=plugin")
		},
		"an entry at the root of its marketplace": func(s *scratch) {
			withPlugin(s, `"skills": ["./skills/one"], "relativeSource": "./"`)
			lists(s, "kit:one=plugin")
		},
		"an entry in a folder of its own": func(s *scratch) {
			withPlugin(s, `"skills": ["./skills/one"], "relativeSource": "./kit"`)
			lists(s, "kit:one=plugin kit:two=plugin")
		},
		"an empty list of agents": func(s *scratch) {
			withPlugin(s, "")
			s.write("kit/.claude-plugin/plugin.json", `{"name": "kit", "agents": []}`)
			s.write("kit/agents/scout.md", agentTemplate("scout", ""))
			if row, isListed := s.list("claude")["kit:scout"]; isListed {
				s.t.Errorf("%+v", row)
			}
		},
		"gsd-core's skills": func(s *scratch) {
			s.skill("gsd-plan", "")
			s.skill("mine", "")
			s.write("home/.claude/gsd-file-manifest.json", `{"files": {"skills/gsd-plan/SKILL.md": "1"}}`)
			lists(s, "gsd-plan=gsd-core mine=hand-written")
		},
	})
}

func TestRealRepositoriesAreSources(t *testing.T) {
	t.Parallel()
	withHidden := func(then func(*scratch)) func(*scratch) {
		return func(s *scratch) {
			s.upstream()
			s.write("hub/owner/app/README.md", "# An app\n")
			s.write("hub/owner/app/.claude/agents/helper.md", agentTemplate("helper", ""))
			s.commit("hub/owner/app")
			then(s)
		}
	}
	adds := func(source, want string) func(*scratch) {
		return withHidden(func(s *scratch) {
			s.git("hub/owner/agents", "tag", "v1")
			s.git("hub/owner/agents", "branch", "team/next")
			s.remove("hub/owner/agents/all/writer.md")
			s.commit("hub/owner/agents")
			s.run("add " + source)
			s.installed(want)
			s.run("check", "remove "+source)
		})
	}
	const old, latest = "[[python-pro,sql-pro,sql-tuner,writer]]", "[[python-pro,sql-pro,sql-tuner]]"
	rows(t, map[string]func(*scratch){
		"agents in a hidden folder": adds("owner/app", "[[helper]]"),
		"a tag":                     adds("owner/agents#v1", old),
		"a folder and a tag":        adds("owner/agents/all#v1", old),
		"a page with a tab":         adds("https://github.com/owner/agents?tab=readme-ov-file#usage", latest),
		"a page at its README":      adds("https://github.com/owner/agents#readme", latest),
		"a branch with a slash":     adds("https://github.com/owner/agents/tree/team/next/all", old),
		"what a source gives does not change": withHidden(func(s *scratch) {
			s.write("hub/owner/agents/.claude/agents/maintainer.md", agentTemplate("maintainer", ""))
			s.commit("hub/owner/agents")
			s.run("add owner/app", "add owner/agents/all writer")
			s.write("hub/owner/app/docs/example.md", agentTemplate("example", ""))
			s.commit("hub/owner/app")
			s.run("install --update")
			s.installed("[[helper],[writer]]")
		}),
		"hidden agents beside others": withHidden(func(s *scratch) {
			s.write("hub/owner/app/agents/shown.md", agentTemplate("shown", ""))
			s.run("add ../hub/owner/app")
			s.installed("[[shown]]")
		}),
		"a hidden folder that is a link": func(s *scratch) {
			s.handWritten("claude", "private", "", "")
			s.link("clone/.claude", "home/.claude")
			s.says(1, "add ../clone --codex", "holds no agent")
		},
		"the host's own folder": func(s *scratch) {
			s.write("work/.claude/agents/mine.md", agentTemplate("mine", ""))
			s.says(1, "add . --local --claude", "templates and output at once")
		},
		"a long chain of extensions": func(s *scratch) {
			s.template("a0", "")
			for i := range 33 {
				s.write(fmt.Sprintf("work/t/a%d.md", i+1), fmt.Sprintf("---\nname: a%d\nextends: a%d\n---\nMore.\n", i+1, i))
			}
			s.says(1, "install --templates t", "the limit of 32 extensions")
			s.run("install --templates t --claude --exclude a33")
		},
	})
}
