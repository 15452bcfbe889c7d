//go:build external && unix

package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gsd-install/hosts"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

func TestWireEachModelOnEachCloudIsAsListSays(t *testing.T) {
	t.Parallel()
	models := append(hosts.ForRuntime("claude").Models.Known.List(), profileARN, "claude-opus-4-1", "claude-sonnet-4-0")
	for _, cloud := range []string{"BEDROCK", "VERTEX", "FOUNDRY"} {
		t.Run(cloud, func(t *testing.T) {
			t.Parallel()
			s := realHosts(t)
			s.env = append(s.env, "CLAUDE_CODE_USE_"+cloud+"=1")
			for i, model := range models {
				s.handWritten("claude", fmt.Sprint("a", i), "", string(model))
			}
			s.run("set a* xhigh")
			listed, results := s.list("claude"), s.verify(2, "claude")
			for name, result := range results {
				if row := listed[name]; result.Got != row.Effort || result.Status == "error" || result.Status == "mismatch" {
					t.Errorf("list says %+v, and verify %+v", row, result)
				}
			}
			if len(results) != len(models) {
				t.Errorf("%d of %d agents were verified", len(results), len(models))
			}
		})
	}
}

func TestWireTheBuiltInSkillsGetTheirLevel(t *testing.T) {
	t.Parallel()
	s := goLive(t, "claude")
	s.run("set --skill code-review low", "set --skill simplify high")
	results := s.verify(0, "claude", "--skill")
	if results["code-review"].Got != "low" || results["simplify"].Got != "high" {
		t.Errorf("%+v", results)
	}
	// The session's own turn must not keep the level of a skill that ran as an agent.
	for call, want := range map[string]string{
		`"code-review", "args": "the-mark"`: "low", `"review", "args": "the-mark"`: "low", `"review", "args": "max"`: "max",
	} {
		model := s.scriptedModel(callsOnce("Skill", `{"skill": `+call+`}`))
		s.converse(model, "work", []string{"--effort", "xhigh"}, "Use it.")
		var sent []string
		for _, request := range model.requests {
			if len(request.tools) > 0 {
				sent = append(sent, fmt.Sprint(strings.Contains(request.body, `"tool_result"`), " ", request.effort))
			}
		}
		if all := strings.Join(sent, ", "); !strings.Contains(all, "false "+want) || strings.Contains(all, "true low") {
			t.Errorf("the requests for %s, each with whether it follows the call: %s", call, all)
		}
	}
}

func TestWireVerifyStagesTheHostsOwnListOfModels(t *testing.T) {
	t.Parallel()
	s := realHosts(t)
	catalog := decodeJSON[map[string][]map[string]any](s.hostCommand("codex", "debug", "models"))
	for _, model := range catalog["models"] {
		model["supported_reasoning_levels"] = model["supported_reasoning_levels"].([]any)[:3]
	}
	s.write("home/.codex/models_cache.json", string(text.JSON(catalog)))
	s.write("home/.cache/opencode/models.json", `{"anthropic": {"id": "anthropic", "name": "Anthropic", "env": [],
		"npm": "@ai-sdk/anthropic", "models": {"claude-opus-4-8": {"id": "claude-opus-4-8", "name": "Opus",
		"release_date": "2026-01-01", "reasoning": true, "tool_call": true, "limit": {"context": 200000, "output": 32000},
		"reasoning_options": [{"type": "effort", "values": ["low", "medium", "high"]}]}}}}`)
	for h, model := range map[resolver.Runtime]string{"codex": "gpt-5.5", "opencode": "anthropic/claude-opus-4-8"} {
		s.handWritten(string(h), "has", "", model)
		s.handWritten(string(h), "lacks", "", model)
		s.run("set has low", "set lacks xhigh")
		printed := s.call("verify", "--json", "--timeout", "3m", "--host", string(h), "--bin", string(h)+"="+realHost(t, h))
		// Codex would refuse a level that its list lacks, so there the file gets the nearest one.
		want := fmt.Sprintf("[[true,false],[%t,false]]", h == "codex")
		if got := gjson.Get(printed.stdout, "results.#.[ok,list_was_wrong]|@ugly").Raw; got != want {
			t.Errorf("%s: %s", h, printed.stdout)
		}
	}
}
