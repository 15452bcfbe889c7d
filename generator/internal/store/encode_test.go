package store

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEncodingByEntryGivesWhatTheEncoderGivesForTheWhole(t *testing.T) {
	key := &Key{Name: "k", Items: []string{`{"a": "}\n}"}`}, Earlier: Earlier{Text: "effort: low\r\n", Line: 2}}
	for _, files := range []map[string]Entry{
		{},
		{"agents/a.md": {Kind: WholeFile, Agent: "a"}},
		{"z.json": {Kind: OneKey, Key: key}, `agents/"é".md`: {Kind: WholeFile}, "agents/b.md": {Kind: WholeFile}},
	} {
		m := Manifest{Format: currentFormat, Host: "claude", Selection: Selection{Templates: []string{"t"}}, Files: files}
		whole, err := json.MarshalIndent(m, "", "  ")
		if diff := cmp.Diff(string(whole)+"\n", m.Encode()); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}
