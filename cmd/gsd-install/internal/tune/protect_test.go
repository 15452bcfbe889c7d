package tune

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheFilesThatACheckNames(t *testing.T) {
	files := fstest.MapFS{"my t/x.sh": {}, "svc/tests/deep/a.py": {}, "svc/code.py": {}, "run": {}}
	for check, want := range map[string]string{
		"python -m svc.code":      "svc/code.py",
		"sh 'my t/x.sh'":          "my t/x.sh",
		`sh my\ t/*.sh`:           "my t/x.sh",
		`"${PWD}/run" --fast`:     "run",
		"cd svc && pytest tests/": "svc svc/tests svc/tests/deep svc/tests/deep/a.py",
	} {
		if got := strings.Join(namedPaths(files, ".", check), " "); got != want {
			t.Errorf("%s names %q", check, got)
		}
	}
}
