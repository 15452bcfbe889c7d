package verify

import (
	"errors"
	"testing"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

func TestWithNoProgramEveryAgentFailsOnEveryHost(t *testing.T) {
	for _, h := range append(hosts.All(), host.Define(host.Host{ID: "made-up", Title: "Made Up"})) {
		job := Job{
			Host:       h,
			ProgramErr: errors.New("not installed"),
			Agents:     []Expectation{{Name: "a"}, {Name: "b"}},
			Stage:      func(root string) *host.Stage { return &host.Stage{Root: root} },
		}
		reports, err := Verify(t.Context(), []Job{job})
		if err != nil {
			t.Fatal(err)
		}
		if results := reports[0].Results; len(results) != 2 || results[0].Status != Failed || results[1].Status != Failed {
			t.Errorf("%s: got %+v, want two failures", h.ID, results)
		}
	}
}

func TestTheSessionRunsAtNeitherTheWantedNorTheInstalledLevel(t *testing.T) {
	job := Job{Host: hosts.ForRuntime("codex")}
	for _, want := range resolver.Efforts() {
		for _, inFile := range resolver.Levels() {
			session := job.sessionEffort(Expectation{Want: host.Fit{Level: want}, File: host.File{Effort: string(inFile)}})
			if session == want || session == inFile || session.Rank() < 0 {
				t.Errorf("wanting %s of a file that says %s, the session runs at %s", want, inFile, session)
			}
		}
	}
}
