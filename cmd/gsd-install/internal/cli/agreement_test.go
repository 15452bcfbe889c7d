package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"
)

// A setup is agents of every kind of ownership on one host, under a drawn policy.
type setup struct {
	*scratch
	host string
}

func drawSetup(t *rapid.T, s *scratch) setup {
	pick := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, label) }
	host := pick("host", "claude", "codex")
	for _, name := range []string{"own", "plain"} {
		level := map[string]string{"own": pick("own level", "low", "xhigh")}[name]
		if host == "claude" {
			header := pick("model", "", "model: opus\n", "model: claude-sonnet-4-6\n", "model: claude-haiku-4-5\n")
			s.write(claudeAgents+name+".md", agentTemplate(name, strings.TrimSuffix(header+"effort: "+level+"\n", "effort: \n")))
		} else {
			s.write("home/.codex/agents/"+name+".toml", codexRole(name, level, pick("model", "", "gpt-5.5", "gpt-6-sol")))
		}
	}
	s.template("ours", pick("tier", "", "routing_tier: light\n", "effort: max\n"))
	s.expect(0, "install", "--templates", "t", "--host", host)
	var keys []string
	for _, key := range []string{`"default": %q`, `"ceiling": %q`, `"agent_overrides": {"o*": %q}`} {
		if level := pick(key, "", "", "minimal", "medium", "xhigh", "max"); level != "" {
			keys = append(keys, fmt.Sprintf(key, level))
		}
	}
	pins := pick("pin", "", `"ours": "gpt-6-sol"`, `"ours": "claude-opus-4-6"`)
	s.write(homeConfig, `{"runtime": "`+host+`", "effort": {`+strings.Join(keys, ",")+`}, "model_overrides": {`+pins+`}}`)
	if host == "claude" && rapid.Bool().Draw(t, "live") {
		s.expect(0, "live", "on")
	}
	return setup{s, host}
}

func codexRole(name, level, model string) string {
	role := fmt.Sprintf("name = %q\ndescription = 'd'\n", name)
	if model != "" {
		role += fmt.Sprintf("model = %q\n", model)
	}
	if level != "" {
		role += fmt.Sprintf("model_reasoning_effort = %q\n", level)
	}
	return role + "developer_instructions = 'x'\n"
}

func (s setup) field(path string, args ...string) string {
	return gjson.Get(s.call(append(args, "--json", "--host", s.host)...).stdout, path).String()
}

// answers returns, by command, the level that is wanted of an agent, or "" for one that is left alone.
func (s setup) answers(row listed) map[string]string {
	name, own := row.Name, s.field("agents.0.hosts.0.installed", "explain", row.Name)
	answers := map[string]string{
		"explain": s.field("agents.0.hosts.0.wanted", "explain", name),
		"run":     s.field("effort", "run", name, "go", "--dry-run"),
		"verify":  s.field("results.0.want", "verify", name, "--bin", s.host+"=absent"),
	}
	if row.Wanted == "" {
		for command, level := range answers {
			if level == own || level == "inherit" && own == noValue {
				answers[command] = ""
			}
		}
	} else {
		answers["the query"] = s.field("effort_rendered", "resolve-execution", name)
		answers["a sync"] = s.field(`hosts.0.files.#(agent=="`+name+`").to`, "effort-sync", "--include", name, "--dry-run")
	}
	if s.host == "claude" {
		answers["the hook"] = s.expect(0, "hook", "claude", `{"agent": "`+name+`"}`).stdout
	}
	if s.host == "claude" && row.Model == "" {
		s.write("home/.claude/projects/p/"+name+".jsonl", claudeReply(name, name, name, "low", 1))
		answers["usage"] = s.field("rows.0.wanted", "usage", name)
	}
	return answers
}

func TestEveryCommandWantsWhatListWants(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(drawn *rapid.T) {
		s := drawSetup(drawn, newScratch(t))
		row := s.list(s.host)[rapid.SampledFrom([]string{"ours", "own", "plain"}).Draw(drawn, "agent")]
		for command, level := range s.answers(row) {
			if level != row.Wanted {
				drawn.Fatalf("%s wants %q, and list has %+v", command, level, row)
			}
		}
		s.expect(0, "effort-sync", "--include", row.Name)
		if synced := s.list(s.host)[row.Name]; synced.State == "stale" {
			drawn.Fatalf("a sync leaves %+v", synced)
		}
		s.expect(0, "install")
		if installed := s.list(s.host)["ours"]; installed.State == "stale" {
			drawn.Fatalf("an install leaves %+v", installed)
		}
	})
}
