package templates

import (
	"strings"
	"testing"
)

func TestAFileSplitsAtItsFirstTwoFences(t *testing.T) {
	longest := strings.Repeat("a", maxHeaderBytes-1) + "\n"
	for _, want := range []sections{
		{"---\n", "a: b\n", "---\n", "body\n---\nmore"},
		{"\r\n \t\n --- \r\n", "a: ---\r\n----\r\n", "--- \r\n", ""},
		{"---\n", "", "---", ""},
		{"---\n", longest, "---\n", "body"},
	} {
		text := want.opening + want.header + want.closing + want.body
		if got, err := splitSections(text); err != nil || got != want {
			t.Errorf("%.40q splits into %.40q, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "---", "words\n---\na: b\n---\n", "---\na: b\n", "---\na" + longest + "---\n"} {
		if got, err := splitSections(text); err == nil {
			t.Errorf("%.40q splits into %.40q", text, got)
		}
	}
}
