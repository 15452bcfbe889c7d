package text

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestDepthCountsOutsideStringsAndComments(t *testing.T) {
	deep := strings.Repeat("[", MaxDepth+1)
	for toml, isRefused := range map[string]bool{
		"a = " + deep: true, strings.Repeat("a.", MaxDepth+1): true, strings.Repeat("a=1\n", maxTOMLValues+1): true,
		`a = "\"` + deep + `"`: false, "# " + deep: false, "a = '''\n'" + deep + "'''": false,
		`a = ["\\", ` + deep: true, `a = ["""x"""", ` + deep: true, `a = ["", '\', ` + deep: true,
	} {
		if err := CheckTOML(toml); (err != nil) != isRefused {
			t.Errorf("%.30q: %v", toml, err)
		}
	}
	for json, cause := range map[string]string{
		deep: "nested deeper", `["\"` + deep + `"]`: "", "[1,\n]": "trailing comma on line 1",
		"\n/* [ */ 1": "comment on line 2",
	} {
		if err := (Dialect{}).Check(json); (err != nil) != (cause != "") || !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("%.30q: %v", json, err)
		}
	}
}

func FuzzLimits(f *testing.F) {
	f.Add(`a = """\"""" # [`)
	f.Add(`{"a": [1, /* c */ "\\"]}`)
	f.Fuzz(func(t *testing.T, content string) {
		if len(content) <= MaxDepth && (CheckTOML(content) != nil || AnyJSON().Check(content) != nil) {
			t.Errorf("%q is too short to be past a limit", content)
		}
		if json.Valid([]byte(content)) && len(content) <= MaxDepth && (Dialect{}).Check(content) != nil {
			t.Errorf("%q is standard JSON", content)
		}
	})
}
