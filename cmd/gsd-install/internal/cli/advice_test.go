package cli

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"gsd-install/internal/text"
)

// logDay logs spawns on one day, each with one request that has only output. Opus 5.6 costs $20 for a million such
// tokens, Sonnet 5.6 $10 and Haiku 5.5 $0.50. meta is the JSON beside each log.
func (s *scratch) logDay(daysAgo int, agent, setting string, spawns, output int, meta string) {
	model, effort, _ := strings.Cut(setting, " ")
	for i := range spawns {
		id := fmt.Sprint(daysAgo, "-", i, strings.Trim(agent, ":"))
		stem := claudeLogs + "s/subagents/agent-" + id
		s.write(stem+".meta.json", meta)
		s.write(
			stem+".jsonl",
			fmt.Sprintf(`{"type":"assistant","agentId":%q,"attributionAgent":%q,"effort":%q,"timestamp":%q,`+
				`"message":{"id":%[1]q,"model":"claude-%[5]s","usage":{"input_tokens":0,"output_tokens":%d}}}`+"\n",
				id, agent, effort, time.Now().AddDate(0, 0, -daysAgo).Format(time.RFC3339), model, output),
		)
	}
}

// suggests checks each suggestion's command and its saving in cents, and that the command is accepted.
func (s *scratch) suggests(want string) {
	s.t.Helper()
	var got []string
	for _, suggestion := range gjson.Get(s.expect(0, "usage", "--json").stdout, "suggestions").Array() {
		fix, cents := decodeJSON[[]string](suggestion.Get("fix").Raw), "?"
		if saving := suggestion.Get("saving"); saving.Type == gjson.Number {
			cents = fmt.Sprint(math.Round(100 * saving.Num))
		}
		got = append(got, strings.Join(fix, " ")+" "+cents)
		s.expect(0, append(fix, "--dry-run")...)
	}
	if strings.Join(got, "; ") != want {
		s.t.Errorf("it suggests %q, want %q", strings.Join(got, "; "), want)
	}
}

func TestUsageSaysWhatToDoAndWhetherItPaid(t *testing.T) {
	t.Parallel()
	rows(t, map[string]func(*scratch){
		"a change, and what is left to try": func(s *scratch) {
			s.handWritten("claude", "scout", "medium", "")
			s.logDay(9, "scout", "opus-5-6 high", 14, 9000, "")
			s.logDay(5, "scout", "opus-5-6 medium", 40, 4000, "")
			s.logDay(5, "Explore", "opus-5-6 low", 10, 10_000, "")
			s.says(0, "usage", "high -> medium", "$0.18 -> $0.08 a spawn (14 before, 40 after): saved about $4.00",
				"with haiku: the same tokens would cost $0.05, not $2.00", "A test with tune", "also needs: gsd-install live on",
				"With all of these models, the same tokens would cost $4.81 less.")
			change := gjson.Get(s.expect(0, "usage", "--json").stdout, "changes.0")
			if change.Get("[before.effort,after.spawns,agent]|@ugly").Raw != `["high",40,"scout"]` ||
				math.Abs(change.Get("saved").Num-4) > 1e-9 {
				s.t.Error(change.Raw)
			}
			s.suggests("set scout --model sonnet 286; set Explore --model haiku 195; set scout low ?")
			s.run("set scout low --model sonnet")
			s.suggests("set Explore --model haiku 195")
			if printed := s.expect(0, "usage").stdout; strings.Contains(printed, "all of these models") {
				s.t.Error(printed)
			}
		},
		"a change that cost more, and one with too few": func(s *scratch) {
			s.logDay(9, "Plan", "haiku-5-5 medium", 5, 200_000, "")
			s.logDay(5, "Plan", "haiku-5-5 high", 10, 600_000, "")
			s.logDay(5, "Explore", "opus-5-6 low", 5, 100, "")
			s.logDay(4, "Explore", "haiku-5-5 low", 4, 100, "")
			s.says(0, "usage", "cost about $2.00 more", "opus-5-6 -> haiku-5-5", "(5 before, 4 after): too few to tell")
			s.suggests("set Plan medium 200")
		},
		"no level that cost no less, and no agent that is gone": func(s *scratch) {
			s.logDay(9, "Plan", "haiku-5-5 medium", 5, 2000, "")
			s.logDay(5, "Plan", "haiku-5-5 high", 5, 1000, "")
			s.logDay(5, "gone", "opus-5-6 max", 5, 1000, "")
			s.suggests("")
		},
		"nothing that the call or a setting would overrule": func(s *scratch) {
			s.logDay(5, "Plan", "opus-5-6 high", 5, 1000, `{"model": "opus", "effort": "high"}`)
			s.suggests("")
			s.logDay(5, "Explore", "opus-5-6 low", 1, 100_000, "")
			s.write(claudeSettings, `{"availableModels": ["opus", "sonnet"]}`)
			s.suggests("set Explore --model sonnet 100")
		},
		"gsd-core's own key, and no level that raises the agent on another host": func(s *scratch) {
			s.gsdCoreOn("claude", "xhigh", "gsd-planner")
			s.gsdCoreOn("codex", "low", "gsd-planner")
			s.write(projectConfig, "{}")
			s.logDay(5, "gsd-planner", "opus-5-6 xhigh", 1, 100_000, `{"model": "opus"}`)
			s.suggests("config set model_profile budget --local 100")
		},
		"a model at Bedrock's price": func(s *scratch) {
			s.write(claudeSettings, `{"env": {"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_REGION": "us-east-1",
				"ANTHROPIC_DEFAULT_HAIKU_MODEL": "global.anthropic.claude-haiku-4-5-20251001-v1:0"}}`)
			s.logDay(5, "Explore", "opus-5-6 low", 1, 100_000, "")
			s.suggests("set Explore --model haiku 150")
			s.says(0, "usage", "that model takes no effort")
			s.handWritten("claude", "a", "high", "")
			s.run("set a --model haiku", "config set effort.saver.from 80")
			s.says(0, "status", "a provider that has no quota")
		},
		"an alias at the price of the region that the agent runs in": func(s *scratch) {
			s.write(claudeSettings, `{"env": {"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_REGION": "eu-west-1",
				"ANTHROPIC_MODEL": "eu.anthropic.claude-opus-5-6"}}`)
			s.logDay(5, "Explore", "opus-5-6 low", 1, 1_000_000, "")
			s.replace(claudeLogs+"s/subagents/agent-5-0Explore.jsonl", `"claude-`, `"eu.anthropic.claude-`)
			s.suggests("set Explore --model haiku 1650") // $20 less $5, and a tenth more in a region
		},
		"nothing that would raise an agent whose session or file has been lowered": func(s *scratch) {
			s.logDay(5, "Plan", "opus-5-6 xhigh", 5, 1000, "")
			s.suggests("set Plan --model sonnet 5; set Plan medium ?")
			s.write("work/.claude/settings.local.json", `{"model": "haiku", "effortLevel": "low"}`)
			s.suggests("")
		},
		"no model for an agent whose choice of another is waiting for live": func(s *scratch) {
			s.logDay(5, "Plan", "opus-5-6 low", 5, 1000, "")
			s.suggests("set Plan --model sonnet 5")
			s.run("set Plan --model haiku")
			s.suggests("")
		},
		"the config in which the choice reaches that agent alone": func(s *scratch) {
			s.handWritten("claude", "a", "low", "")
			s.write("work/.claude/agents/a.md", agentTemplate("a", "effort: max\n"))
			s.logDay(5, "a", "haiku-5-5 max", 5, 1000, "")
			s.suggests("set a xhigh --local ?")
			s.run("set a xhigh --local")
			s.has("home/.claude/agents/a.md", "effort: low")
			s.logDay(5, "Plan", "haiku-5-5 medium", 5, 1000, "")
			s.suggests("set Plan low --global ?")
		},
		"the saver's doing is named, and its end is no change": func(s *scratch) {
			s.handWritten("claude", "a", "high", "")
			s.run("live on", "config set effort.saver.from 80")
			for day, level := range []string{"high", "low", "high", "low"} {
				s.logDay(9-day, "a", "haiku-5-5 "+level, 5, 1000, "")
			}
			if printed := s.expect(0, "usage").stdout; strings.Count(printed, "high -> low") != 2 ||
				strings.Count(printed, "perhaps by the saver") != 2 || strings.Contains(printed, "low -> high") {
				s.t.Error(printed)
			}
			s.suggests("set a medium ?")
		},
		"a spawn with an unpriced request has no cost": func(s *scratch) {
			s.logDay(9, "Plan", "opus-5-6 high", 1, 1000, "")
			s.logDay(5, "Plan", "opus-5-6 low", 1, 1000, "")
			const log = claudeLogs + "s/subagents/agent-5-0Plan.jsonl"
			with := func(id, model string) string {
				return strings.NewReplacer(`"id":"`, `"id":"`+id, "claude-opus-5-6", model).Replace(s.read(log))
			}
			s.write(log, s.read(log)+with("a", "mystery")+with("b", "claude-opus-5-6"))
			s.says(0, "usage", "a price is missing")
		},
		"nothing that would reach another project's agent of that name": func(s *scratch) {
			s.handWritten("claude", "a", "max", "")
			s.logDay(5, "a", "opus-5-6 max", 5, 1000, "")
			s.suggests("set a --model sonnet 5; set a xhigh ?")
			s.write("other/.claude/agents/a.md", agentTemplate("a", "effort: low\n"))
			s.write("other/.git/HEAD", "")
			s.replace(claudeLogs+"s/subagents/agent-5-0a.jsonl", `"type"`, `"cwd":`+string(text.JSON(s.path("other")))+`,"type"`)
			s.suggests("")
		},
		"a model's saving is that of its own requests, and a last retry hides nothing": func(s *scratch) {
			s.logDay(9, "Plan", "fable-5-2 medium", 5, 1000, "")
			s.logDay(5, "Plan", "opus-5-6 medium", 10, 1000, "")
			s.logDay(4, "Plan", "opus-5-6 high", 1, 1000, "")
			s.suggests("set Plan --model sonnet 11; set Plan low ?")
		},
		"the folder that it was asked about": func(s *scratch) {
			s.logDay(5, "Plan", "haiku-5-5 medium", 5, 1000, "")
			s.says(0, "usage --host claude --config-dir ../home/.claude", "set Plan low --host claude --config-dir")
		},
		"a model that would start higher comes with the agent's level": func(s *scratch) {
			s.handWritten("claude", "a", "", "")
			s.logDay(5, "a", "opus-5-6 low", 5, 1000, "")
			s.suggests("set a low --model sonnet 5")
			s.run("live on")
			s.suggests("set a --model sonnet 5")
		},
		"nothing that would raise the agent in another project, or that one overrules": func(s *scratch) {
			s.logDay(5, "Plan", "opus-5-6 high", 5, 1000, "")
			s.logDay(9, "Plan", "haiku-5-5 low", 1, 1000, "")
			s.suggests("set Plan --model sonnet 5; set Plan medium ?")
			inOther := `"cwd":` + string(text.JSON(s.path("other"))) + `,"type"`
			s.write("other/.planning/config.json",
				`{"effort": {"agent_overrides": {"Explore": "high"}, "agent_models": {"claude": {"Explore": "opus"}}}}`)
			s.replace(claudeLogs+"s/subagents/agent-9-0Plan.jsonl", `"type"`, inOther)
			s.logDay(5, "Explore", "opus-5-6 high", 1, 1000, "")
			s.replace(claudeLogs+"s/subagents/agent-5-0Explore.jsonl", `"type"`, inOther)
			s.suggests("")
		},
		"a skill, and the session": func(s *scratch) {
			s.write("home/.claude/skills/deploy/SKILL.md", agentTemplate("deploy", "effort: max\n"))
			reply := strings.Replace(claudeReply("1", "", "", "max", 9000), "{", `{"attributionSkill":"deploy",`, 1)
			s.write(claudeLogs+"s.jsonl", reply)
			s.suggests("set --skill deploy xhigh ?")
			s.says(0, "usage", "your session itself cost the most", "/effort")
			s.run("set --skill deploy medium")
			s.suggests("")
		},
		"list names the session's level": func(s *scratch) {
			s.write("home/.codex/config.toml", "model_reasoning_effort = 'high'\n")
			s.says(0, "list", "A new session starts at high, which is set by model_reasoning_effort")
		},
	})
}
