package gemini

import (
	"encoding/json"
	"strings"
	"testing"

	"gsd-install/resolver"
	"gsd-install/templates"
)

func TestEachLevelIsReadBackFromItsItems(t *testing.T) {
	for _, level := range resolver.Span(resolver.Minimal, resolver.High) {
		items := effortList{}.Items("a", level)
		for _, some := range [][]json.RawMessage{items, items[:1], items[1:]} {
			if got := (effortList{}).Levels(some)["a"]; got != level {
				t.Errorf("%s is read as %s from %s", level, got, some)
			}
		}
	}
}

func TestNamesThatLoseLettersStayApart(t *testing.T) {
	one, other := nameFor(templates.Template{FileName: "a-é"}), nameFor(templates.Template{FileName: "a-ü"})
	if one == other || strings.ContainsFunc(one+other, isOutsideSlug) {
		t.Errorf("%s and %s", one, other)
	}
}
