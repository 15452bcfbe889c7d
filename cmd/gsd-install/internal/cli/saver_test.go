package cli

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"gsd-install/internal/text"
	"gsd-install/resolver"
)

const codexLogs = "home/.codex/sessions/2026/"

// askClaude returns the hook's answer about a spawn at high. quota is the JSON of the host's reading.
func (s *scratch) askClaude(fields, quota string) gjson.Result {
	question := fmt.Sprintf(`{"v": 3, "effort": "high", "session_effort": "high", %s, "quota": %s}`, fields, quota)
	return gjson.Parse(s.expect(0, "hook", "claude", question).stdout)
}

func claudeQuota(percent int, resetsIn time.Duration) string {
	return fmt.Sprintf(
		`[{"percentUsed": 1}, {"percentUsed": %d, "resetsAt": %s}]`,
		percent,
		text.JSON(time.Now().Add(resetsIn)),
	)
}

// codexReading returns the line that logs a reading of some age, whose window resets in an hour.
func codexReading(limit string, percent int, age time.Duration) string {
	return fmt.Sprintf(`{"timestamp":%s,"type":"event_msg","payload":{"type":"token_count","rate_limits":{"limit_id":%q,`+
		`"primary":null,"secondary":{"used_percent":%d,"resets_at":%d}}}}`+"\n",
		text.JSON(time.Now().Add(-age)), limit, percent, time.Now().Add(time.Hour).Unix())
}

// askCodex returns the hook's answer about a spawn in a session at a level, whose log ends with the lines.
func (s *scratch) askCodex(agent string, session resolver.Effort, lines string) gjson.Result {
	const log = codexLogs + "01/02/rollout-1.jsonl"
	s.write(log, codexLine("session_meta", `{"model_provider":"openai"}`)+
		codexLine("turn_context", `{"model":"gpt-6.3-astra","effort":"`+string(session)+`"}`)+lines)
	question := fmt.Sprintf(`{"session_id": "one", "model": "gpt-6.3-astra", "transcript_path": %s,
		"tool_input": {"agent_type": %q}}`, text.JSON(s.path(log)), agent)
	return gjson.Parse(s.expect(0, "hook", "codex", question).stdout)
}

const (
	codexLevel = "hookSpecificOutput.updatedInput.reasoning_effort"
	// explore is the part of a question to the hook that names a built-in agent of Claude Code.
	explore = `"agent": "Explore"`
)

func TestTheSaver(t *testing.T) {
	t.Parallel()
	spent := claudeQuota(80, time.Hour)
	rows(t, map[string]func(*scratch){
		"it lowers only what it may": func(s *scratch) {
			s.run("config set effort.saver.from 80%", "config set effort.saver.keep Pl*,/deploy")
			for question, want := range map[[2]string]string{
				{explore, spent}: "low",
				{explore + `, "task": "[attempt 0] x"`, spent}:                            "low",
				{`"skills": [{"name": "deep", "effort": "max"}]`, spent}:                  "low",
				{explore, claudeQuota(79, time.Hour)}:                                     "",
				{explore, claudeQuota(99, -time.Second)}:                                  "",
				{explore, `[{"percentUsed": "many", "resetsAt": 7}, null]`}:               "",
				{`"agent": "Plan"`, spent}:                                                "",
				{`"agent": ""`, spent}:                                                    "",
				{explore + `, "task": "[attempt 1] x"`, spent}:                            "",
				{explore + `, "callers_effort": "high"`, spent}:                           "",
				{explore + `, "skills": [{"name": "deploy"}]`, spent}:                     "",
				{`"agent": "Plan", "skills": [{"name": "deep", "effort": "max"}]`, spent}: "",
			} {
				answer := s.askClaude(question[0], question[1])
				if answer.Get("effort").Str != want || answer.Get("notice").Exists() != (want != "") {
					s.t.Errorf("%s gets %s", question, answer.Raw)
				}
			}
		},
		"the personal config wins": func(s *scratch) {
			s.run("config set effort.saver.from 80", "config set effort.saver.keep Plan",
				"config set effort.saver.keep Explore --personal")
			if answer := s.askClaude(explore, spent); answer.Exists() {
				s.t.Error(answer.Raw)
			}
		},
		"a broken reading leaves the rest of the answer": func(s *scratch) {
			s.run("config set effort.saver.from 0", "set Explore medium --host claude")
			if answer := s.askClaude(explore, `"none"`); answer.Raw != `{"effort":"medium"}` {
				s.t.Error(answer.Raw)
			}
		},
		"a project cannot set it": func(s *scratch) {
			s.write(projectConfig, `{"effort": {"saver": {"from": 1, "keep": ["*"], "ceiling": "max"}}}`)
			s.says(2, "status", "saver is off", "the quota is yours")
			s.says(1, "config set effort.saver.from 80 --local", "the quota is yours")
			s.says(1, "config set effort.saver.from 0.8", "a percentage")
			s.says(0, "config set effort.saver.from 80", "defaults.json")
			if answer := s.askClaude(explore, spent); answer.Get("effort").Str != "low" {
				s.t.Error(answer.Raw)
			}
			s.run("config unset effort.saver.from")
			s.lacks(homeConfig, "from")
		},
		"usage does not blame a request that it may have lowered": func(s *scratch) {
			s.handWritten("claude", "a", "", "")
			logSpawns(s, "a", "low", 1, 100)
			s.run("set a high", "live on")
			s.expect(2, "usage", "--check")
			s.run("config set effort.saver.from 80")
			s.expect(0, "usage", "--check")
			s.run("config set effort.saver.keep a")
			s.expect(2, "usage", "--check")
		},
		"it does not raise what Codex's arguments have lowered": func(s *scratch) {
			s.write("home/.codex/cheap.config.toml", "agents.default_subagent_reasoning_effort = 'low'\n")
			s.run("config set effort.saver.from 80", "config set effort.saver.ceiling medium")
			for args, want := range map[string]string{"": "medium", "--profile cheap": "", "--profile missing": "medium"} {
				s.hostArgs = strings.Fields(args)
				if got := s.askCodex("explorer", resolver.High, codexReading("codex", 90, 0)).Get(codexLevel).Str; got != want {
					s.t.Errorf("with %q, the level is %q", args, got)
				}
			}
		},
		"Codex is told once in a session": func(s *scratch) {
			s.run("config set effort.saver.from 80")
			for _, isTold := range []bool{true, false} {
				answer := s.askCodex("explorer", resolver.High, codexReading("codex", 90, 0))
				if answer.Get(codexLevel).Str != "low" || answer.Get("systemMessage").Exists() != isTold {
					s.t.Error(answer.Raw)
				}
			}
		},
	})
}

func TestCodexsQuotaIsTheNewestReadingOfThePlan(t *testing.T) {
	t.Parallel()
	noWindows := fmt.Sprintf(
		`{"timestamp":%s,"payload":{"type":"token_count","rate_limits":null}}`+"\n",
		text.JSON(time.Now()),
	)
	start := func(provider string) string { return codexLine("session_meta", `{"model_provider":"`+provider+`"}`) }
	spent := codexReading("codex", 90, time.Hour)
	for name, c := range map[string]struct{ own, other, want string }{
		"none":                     {"", "", ""},
		"its own":                  {spent, "", "low"},
		"before a long, cut line":  {spent + strings.Repeat("x", 1<<20), "", "low"},
		"another log's":            {"", start("openai") + spent, "low"},
		"another provider's":       {"", start("other") + spent, ""},
		"a newer one in another":   {spent, start("openai") + codexReading("codex", 5, time.Minute), ""},
		"an older one in another":  {spent, start("openai") + codexReading("codex", 5, 2*time.Hour), "low"},
		"a session with a key":     {noWindows, start("openai") + spent, ""},
		"one model's limit, later": {spent + codexReading("codex_other", 5, 0), "", "low"},
	} {
		s := newScratch(t)
		s.run("config set effort.saver.from 80")
		s.write(codexLogs+"01/01/rollout-0.jsonl", c.other)
		if got := s.askCodex("explorer", resolver.High, c.own).Get(codexLevel).Str; got != c.want {
			t.Errorf("%s: the level is %q", name, got)
		}
	}
}

func TestTheSaverRaisesNothingAndWritesNoAgent(t *testing.T) {
	t.Parallel()
	checkSome(t, 4, func(drawn *rapid.T) {
		s := newScratch(t)
		h := rapid.SampledFrom([]string{"claude", "codex"}).Draw(drawn, "host")
		session, ceiling := resolver.Effort(drawLevel(drawn, "session")), drawLevel(drawn, "ceiling")
		s.drawMachine(drawn, h)
		s.run("live on --host " + h)
		ranks := s.levelsAt(h, session)
		answers := func() map[string]string {
			levels := map[string]string{}
			for name, rank := range ranks {
				if h == "codex" {
					levels[name] = s.askCodex(name, session, codexReading("codex", 90, 0)).Get(codexLevel).Str
					continue
				}
				fields := fmt.Sprintf(`"agent": %q, "effort": %q, "session_effort": %q`, name, resolver.Levels()[rank], session)
				levels[name] = s.askClaude(fields, claudeQuota(90, time.Hour)).Get("effort").Str
			}
			return levels
		}
		files, before := s.agentTree(), answers()
		s.run("config set effort.saver.from 80", "config set effort.saver.ceiling "+ceiling)
		for name, level := range answers() {
			isLowered := level == ceiling &&
				resolver.Effort(level).Rank() < max(ranks[name], resolver.Effort(before[name]).Rank())
			isAbove := h == "claude" && ranks[name] > resolver.Effort(ceiling).Rank()
			if !isLowered && (level != before[name] || isAbove) {
				drawn.Fatalf("%s, of rank %d, went from %q to %q", name, ranks[name], before[name], level)
			}
		}
		if !maps.Equal(files, s.agentTree()) {
			drawn.Fatal("an agent's file has changed")
		}
	})
}
