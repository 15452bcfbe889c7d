//go:build external && unix

package cli

import (
	"fmt"
	"strings"
	"testing"
)

// A session at high spawns an agent with no level of its own, under a ceiling of medium.
func TestWireACeilingOnlyLowersWhatCodexWasStartedWith(t *testing.T) {
	t.Parallel()
	const key = "agents.default_subagent_reasoning_effort"
	for name, c := range map[string]struct{ args, project, want string }{
		"a profile's level":         {"--profile cheap", "", "low"},
		"a profile's model":         {"-psmall", "", "low"},
		"a profile's higher level":  {"--profile=deep", key + ` = "low"`, "low"},
		"a project over a profile":  {"-p cheap", key + ` = "xhigh"`, "medium"},
		"an override":               {"-c " + key + "=low", key + ` = "xhigh"`, "low"},
		"an override that is above": {"--config=" + key + `="xhigh"`, key + ` = "low"`, "medium"},
		"the last override":         {"-p deep -c " + key + "=xhigh -c" + key + "='low'", "", "low"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := realHosts(t)
			s.write("home/.codex/config.toml", fmt.Sprintf("[projects.%q]\ntrust_level = 'trusted'\n", s.path("work")))
			s.write("home/.codex/cheap.config.toml", key+` = "low"`)
			s.write("home/.codex/deep.config.toml", key+` = "xhigh"`)
			s.write("home/.codex/small.config.toml", `agents.default_subagent_model = "gpt-6.2-sol"`)
			s.write("work/.codex/config.toml", c.project)
			s.run("live on --host codex", "config set effort.ceiling medium --global")
			s.trustHooks()
			p := s.perform(&play{host: "codex", chain: []string{"explorer"}, session: "high", args: strings.Fields(c.args)})
			if got := p.at(1).effort; got != c.want {
				t.Errorf("the agent was sent %q, want %q", got, c.want)
			}
		})
	}
}
