package sieve

import (
	"encoding/json"
	"slices"
	"testing"

	"gsd-install/internal/testkit"
	"gsd-install/internal/text"
)

func TestOnlyWordsUnderAllowedKeysComeThrough(t *testing.T) {
	var decoded Object
	testkit.Must(0, json.Unmarshal([]byte(`{"model": "a/b-1", "token": "SECRET", "env": {"LEVEL": "low", "KEY": "SECRET"},
		"agents": {"x": {"model": "https://SECRET", "run": "SECRET"}, "$(SECRET)": {}}, "list": [{"on": true, "k": `+
		`1}]}`), &decoded))
	got := string(text.JSON(Allow("model env.LEVEL agents.*.model list.on").Keep(decoded)))
	const want = `{"agents":{"x":{"model":"w1://w2"}},"env":{"LEVEL":"low"},"list":[{"on":true}],"model":"a/b-1"}`
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestAStrictHostStillSeesAKeyThatItDoesNotKnow(t *testing.T) {
	strict := AgentRules{Known: []string{"servers"}}
	kept, leftOut := strict.Header(Object{"color": "SECRET", "servers": "SECRET", "tools": "Read, Bash(SECRET, x)"})
	if got := string(text.JSON(kept)); got != `{"color":"","tools":"Read, Bash"}` || !slices.Equal(leftOut, strict.Known) {
		t.Errorf("got %s without %q", got, leftOut)
	}
}

func TestABrokenHeaderStaysBrokenAndSaysNothing(t *testing.T) {
	got := AgentRules{Keys: Allow("effort")}.BrokenHeader("name: a\ndescription: x: y\neffort: low\nhooks :\n  run: x\n")
	if want := "name: a\ndescription: w4: w5\neffort: low\nw8 :\n  w9: w4\n"; got != want {
		t.Errorf("got %q", got)
	}
}
