package host

import (
	"slices"
	"strings"
	"testing"
)

func TestFlagValues(t *testing.T) {
	for args, want := range map[string][]string{
		"--model a":                {"a"},
		"exec --model=a=b":         {"a=b"},
		"-m a -m=b -mc --model d":  {"a", "b", "c", "d"},
		"--model-provider a --m b": nil,
		"--models=a model b":       nil,
		"-m a -- -m b":             {"a"},
		"--json --model":           nil,
	} {
		got := FlagValues(strings.Fields(args), "--model", "-m")
		if !slices.Equal(got, want) {
			t.Errorf("%s: the values are %q, want %q", args, got, want)
		}
	}
}

func TestTheLastValueOfAFlagCounts(t *testing.T) {
	if got := FlagValue(strings.Fields("--model a -mb"), "--model", "-m"); got != "b" {
		t.Errorf("the value is %q, want b", got)
	}
	if got := FlagValue(nil, "--model"); got != "" {
		t.Errorf("without arguments the value is %q", got)
	}
}
