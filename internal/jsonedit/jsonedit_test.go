package jsonedit_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tailscale/hujson"

	"gsd-install/internal/jsonedit"
)

func files() []string {
	return []string{
		"{}", "{\n}", "{ /* none */ }\n", `{"a":null}`, `{"a":{"b":[]}}`, `{"a":{"b":[ ]},}`, `{"a": 1, "a": {}}`,
		"\ufeff{\r\n\t\"x\": 1 // why\r\n}\r\n// the end",
		"{\n    \"a\": {\n        \"b\": [\n            {\"ours\": 1}, // theirs\n            2,\n        ]\n    }\n}\n",
		`{"a": {"b": "old", "c": 1e400}, "z": "\u00e9"}`,
	}
}

func TestSetLaysOutANewKeyLikeItsNeighbours(t *testing.T) {
	for before, want := range map[string]string{
		"":                           "{\n  \"a\": {\n    \"b\": 1\n  }\n}\n",
		"{\r\n\t\"x\": 2\r\n}":       "{\r\n\t\"x\": 2,\r\n\t\"a\": {\r\n\t\t\"b\": 1\r\n\t}\r\n}",
		`{"a": {"c": 2}}`:            `{"a": {"c": 2, "b": 1}}`,
		"\ufeff{\"a\":{\"b\" : 2 }}": "\ufeff{\"a\":{\"b\" : 1 }}",
	} {
		document, err := jsonedit.Parse(before)
		if err == nil {
			err = document.Set([]string{"a", "b"}, json.RawMessage("1"))
		}
		if err != nil || document.String() != want {
			t.Errorf("%q became %q, %v", before, document, err)
		}
	}
}

// decode reads a file with an ordinary decoder.
func decode(t *testing.T, text string) (values map[string]any) {
	t.Helper()
	standard, err := hujson.Standardize([]byte(strings.TrimPrefix(text, "\ufeff") + "\n"))
	decoder := json.NewDecoder(strings.NewReader(string(standard)))
	decoder.UseNumber()
	if err != nil || decoder.Decode(&values) != nil {
		t.Fatalf("%q is not valid: %v", text, err)
	}
	return values
}

func open(text string) (*jsonedit.Document, bool) {
	document, err := jsonedit.Parse(text)
	isTame := strings.Count(text, "[")+strings.Count(text, "{") < 1000
	return document, err == nil && isTame && strings.Trim(text, "\ufeff \t\r\n") != "" && strings.Contains(text, "{")
}

// isSubsequence reports whether every byte of part is in whole, in order.
func isSubsequence(part, whole string) bool {
	for i := 0; i < len(whole) && part != ""; i++ {
		if whole[i] == part[0] {
			part = part[1:]
		}
	}
	return part == ""
}

func FuzzSetChangesOneValueAndNoOtherByte(f *testing.F) {
	for _, text := range files() {
		f.Add(text, "b")
	}
	f.Fuzz(func(t *testing.T, before, name string) {
		const value = `"the new value"`
		path := []string{"a", strings.ToValidUTF8(name, "")}
		document, ok := open(before)
		if !ok || document.Set(path, json.RawMessage(value)) != nil {
			return
		}
		after, want := document.String(), decode(t, before)
		parent, hadParent := want["a"].(map[string]any)
		_, hadKey := parent[path[1]]
		if !hadParent {
			parent = map[string]any{}
		}
		_, wasNull := want["a"]
		parent[path[1]] = "the new value"
		want["a"] = parent
		if diff := cmp.Diff(want, decode(t, after)); diff != "" {
			t.Fatal(diff)
		}
		head, tail, _ := strings.Cut(after, value)
		switch {
		case hadKey && !strings.Contains(before, value) &&
			(!strings.HasPrefix(before, head) || !strings.HasSuffix(before, tail)):
			t.Fatalf("more than the value changed: %q became %q", before, after)
		case !hadKey && (hadParent || !wasNull) && !isSubsequence(before, after):
			t.Fatalf("a byte was lost: %q became %q", before, after)
		}
		document.Unset(path)
		delete(parent, path[1])
		if diff := cmp.Diff(want, decode(t, document.String())); diff != "" {
			t.Fatal(diff)
		}
	})
}

func FuzzTakingOurItemsOutGivesTheOriginalBytes(f *testing.F) {
	for _, text := range files() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, before string) {
		path := []string{"a", "b"}
		first := []json.RawMessage{[]byte(`{"ours":1}`), []byte(`{"ours":2}`)}
		second := []json.RawMessage{[]byte(`{"ours":2}`), []byte(`{"ours":3}`)}
		document, ok := open(before)
		if !ok {
			return
		}
		earlier, theirs := document.StateOf(path), len(document.Items(path))
		if document.ReplaceItems(path, nil, first) != nil {
			return
		}
		for _, step := range [][2][]json.RawMessage{{first, second}, {second, nil}} {
			document, _ = jsonedit.Parse(document.String())
			if err := document.ReplaceItems(
				path,
				step[0],
				step[1],
			); err != nil ||
				len(document.Items(path)) != theirs+len(step[1]) {
				t.Fatalf("%q became %q, %v", before, document, err)
			}
		}
		document.Restore(path, earlier)
		if document.String() != before {
			t.Fatalf("%q came back as %q", before, document)
		}
	})
}
