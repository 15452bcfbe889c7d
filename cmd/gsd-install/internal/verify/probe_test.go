package verify

import (
	"errors"
	"testing"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
)

func TestWithNoProgramEveryAgentFailsOnEveryHost(t *testing.T) {
	for _, h := range append(hosts.All(), host.Define(host.Host{ID: "made-up", Title: "Made Up"})) {
		job := Job{
			Host:    h,
			Missing: errors.New("not installed"),
			Agents:  []Expectation{{Name: "a"}, {Name: "b"}},
			Stage:   func(root string) *host.Stage { return &host.Stage{Root: root} },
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
