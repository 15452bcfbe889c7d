package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"
	"pgregory.net/rapid"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/store"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

func TestResolveCases(t *testing.T) {
	t.Parallel()
	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile("../../../../testdata/resolve-cases.jsonl")))), "\n")
	if len(lines) != 290 {
		t.Fatalf("%d cases, want 290", len(lines))
	}
	for _, line := range lines {
		c := decodeJSON[struct {
			ID            string
			Home, Project json.RawMessage
			Args          []string
			Exit          int
			Want          map[string]any
			Stdout        *string
		}](line)
		t.Run(c.ID, func(t *testing.T) {
			s := newScratch(t)
			for path, config := range map[string]string{
				"home/.gsd/defaults.json": string(c.Home), "work/.planning/config.json": string(c.Project),
			} {
				if config != "null" {
					s.write(path, config)
				}
			}
			r := s.expect(c.Exit, c.Args...)
			switch {
			case c.Stdout != nil && strings.TrimSpace(r.stdout) != *c.Stdout, c.Exit != 0 && (r.stdout != "" || r.stderr == ""):
				t.Errorf("%q printed %+v", c.Args, r)
			case c.Want != nil:
				got := decodeJSON[map[string]any](r.stdout)
				for field, want := range c.Want {
					if value, present := got[field]; !present || !cmp.Equal(want, value) {
						t.Errorf("%q: %s is %v, want %v", c.Args, field, value, want)
					}
				}
			}
		})
	}
}

func drawConfig(t *rapid.T, runtime resolver.Runtime) string {
	effort := rapid.SampledFrom(
		[]string{"minimal", "low", "medium", "high", "xhigh", "max", "inherit", "junk", "junk", "junk"},
	)
	agent := rapid.SampledFrom([]string{"gsd-planner", "mine", "gsd-*", "*"})
	model := rapid.SampledFrom(
		[]string{"", "opus", "gpt-5", "gpt-5.6-sol", "claude-sonnet-4-6", "anthropic/claude-sonnet-4-6", "openai/gpt-5.5"},
	)
	tier := rapid.SampledFrom(resolver.Tiers())
	return fmt.Sprintf(
		`{"runtime":%q,"effort":{"default":%q,"agent_overrides":{%q:%q},"routing_tier_defaults":{%q:%q},`+
			`"agent_tiers":{%q:%q},"host_levels":{%[1]q:[%[9]q,%q]}},`+
			`"model_overrides":{%q:%q},"model_profile_overrides":{%[1]q:{"opus":%[13]q,"haiku":%q}}}`,
		runtime,
		effort.Draw(t, "default"),
		agent.Draw(t, "agent"),
		effort.Draw(t, "override"),
		tier.Draw(t, "tier"),
		effort.Draw(t, "tier's"),
		agent.Draw(t, "moved"),
		tier.Draw(t, "to"),
		effort.Draw(t, "rung"),
		effort.Draw(t, "rung"),
		agent.Draw(t, "pinned"),
		model.Draw(t, "pin"),
		model.Draw(t, "opus"),
		model.Draw(t, "haiku"),
	)
}

func TestTheEffortReportedForAHostIsTheOneInItsFile(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		inFiles := slices.DeleteFunc(
			hosts.IDs(),
			func(id resolver.Runtime) bool { return hosts.ForRuntime(id).Carrier.Channel != host.InFile },
		)
		h := hosts.ForRuntime(rapid.SampledFrom(inFiles).Draw(t, "host"))
		memory := afero.Afero{Fs: afero.NewMemMapFs()}
		own := rapid.SampledFrom([]string{"", "effort: max\n", "routing_tier: heavy\n", "model: haiku\n"})
		for path, content := range map[string]string{
			"/h/.gsd/defaults.json": drawConfig(t, h.ID), "/p/.planning/config.json": drawConfig(t, h.ID),
			"/p/t/1.md": agentTemplate("gsd-planner", own.Draw(t, "planner")),
			"/p/t/2.md": agentTemplate("mine", own.Draw(t, "mine")),
		} {
			must(0, memory.WriteFile(path, []byte(content), 0o644))
		}
		env := workspace.Environment{
			Disk:    store.Disk{Fs: memory.Fs},
			Environ: []string{"HOME=/h", "USERPROFILE=/h"},
			Dir:     "/p",
		}
		call := func(args ...string) string {
			var stdout, stderr strings.Builder
			if execute(args, world{Environment: env, stdout: &stdout, stderr: &stderr, now: time.Now}) != 0 {
				t.Fatalf("%q: %s", args, &stderr)
			}
			return stdout.String()
		}
		call("install", "--global", "--templates", "t", "--host", string(h.ID))
		for _, name := range []string{"gsd-planner", "mine"} {
			file := string(
				must(memory.ReadFile(h.GlobalDir("/h", func(string) string { return "" }) + "/agents/" + name + h.Suffix)),
			)
			effortLine := regexp.MustCompile(`(?m)^` + h.Carrier.Key + `(?::| =) "?(\w+)`)
			inFile := append(effortLine.FindStringSubmatch(file), "", "inherit")[1]
			got := decodeJSON[map[string]any](call("resolve-execution", name, "--host", string(h.ID)))
			written := got["effort_param"] != nil
			if got["effort_effective"] != inFile || written != (inFile != "inherit") || got["unknown_agent"] != nil ||
				written && (got["effort_rendered"] != inFile || h.HasArgv() && got["effort_argv_value"] != inFile) {
				t.Fatalf("%s: the file says %s, the query %v", name, inFile, got)
			}
		}
	})
}
