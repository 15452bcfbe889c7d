package logs

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestACountMustBeANumber(t *testing.T) {
	keys := TokenKeys{Input: "in", Output: "out", CacheRead: "cached"}
	for usage, want := range map[string]bool{
		`{"in": 1, "out": 2, "cached": null}`: true,
		`{"in": 1}`:                           false,
		`{"in": 1, "out": -2}`:                false,
		`{"in": 1, "out": 2, "cached": "3"}`:  false,
	} {
		if tokens, ok := keys.Read(gjson.Parse(usage)); ok != want || ok && tokens != (Tokens{Input: 1, Output: 2}) {
			t.Errorf("%s: %+v, %t", usage, tokens, ok)
		}
	}
}
