//go:build external && unix

package cli

import (
	"testing"

	"gsd-install/resolver"
)

func TestWireNoSavingRaisesAnAgentOfGSDCores(t *testing.T) {
	t.Parallel()
	for _, h := range []string{"claude", "codex"} {
		t.Run(h, func(t *testing.T) {
			t.Parallel()
			s := realHosts(t)
			s.gsdCoreOn(h, "", "gsd-planner")
			sent := func() string {
				return s.perform(&play{host: h, chain: []string{"gsd-planner"}, session: resolver.Low}).at(1).effort
			}
			for _, line := range []string{
				"config set effort.ceiling high", "config unset effort.ceiling", "live on", "config set effort.ceiling high",
				"config unset effort.ceiling", "set gsd-planner minimal", "unset gsd-planner",
			} {
				s.run(line + " --host " + h)
				if h == "codex" && line == "live on" {
					s.trustHooks()
				}
				if level := sent(); level != "low" {
					t.Fatalf("after %q, the planner sent %q in a session at low", line, level)
				}
			}
			s.run("effort-sync --host " + h)
			if level := sent(); level != "xhigh" {
				t.Errorf("after effort-sync, the planner sent %q", level)
			}
		})
	}
}

func TestWireARunThatFollowsTheSessionStaysUnderTheCeiling(t *testing.T) {
	t.Parallel()
	for _, h := range []resolver.Runtime{"claude", "codex"} {
		t.Run(string(h), func(t *testing.T) {
			s := realHosts(t)
			api := s.mockAPI()
			s.handWritten(string(h), "a", "", "")
			sentUnder := func(ceiling string) resolver.Effort {
				s.run("config set effort.ceiling " + ceiling)
				s.expect(0, "run", "a", "go", "--host", string(h), "--bin", string(h)+"="+realHost(t, h))
				return resolver.Effort(api.take()[0].effort)
			}
			free := sentUnder("max")
			for _, ceiling := range []resolver.Effort{resolver.Low, resolver.High} {
				if got := sentUnder(string(ceiling)); got.Rank() != min(free.Rank(), ceiling.Rank()) {
					t.Errorf("a session at %q sent %q under the ceiling %s", free, got, ceiling)
				}
			}
		})
	}
}
