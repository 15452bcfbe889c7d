package verify

import (
	"testing"

	"gsd-install/hosts/host"
)

func TestOnlyASessionWithNoLevelLeavesAnotherModelItsDefault(t *testing.T) {
	agent := Expectation{Predicted: string(host.TheSession)}
	seen := sighting{seen: true, effort: "medium", model: "small"}
	for session, isSurprise := range map[sighting]bool{
		{model: "large"}:                   false,
		{model: "large", effort: "medium"}: false,
		{model: "large", effort: "high"}:   true,
		{model: "small"}:                   true,
	} {
		if said := surprise(agent, seen, session); (said != "") != isSurprise {
			t.Errorf("beside %+v: %q", session, said)
		}
	}
}
