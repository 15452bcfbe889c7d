package toollimit

import (
	"testing"

	"gsd-install/templates"
)

func TestOneSwitchIsOffIfAnyOfItsToolsIsDenied(t *testing.T) {
	for _, c := range []struct {
		limit templates.Tools
		want  bool
	}{
		{templates.Tools{}, true},
		{templates.Tools{Listed: true, Allowed: []string{"Edit"}}, true},
		{templates.Tools{Listed: true, Allowed: []string{"Read"}}, false},
		{templates.Tools{Listed: true, Allowed: []string{"Edit(src/*)"}}, false},
		{templates.Tools{Disallowed: []string{"Write"}}, false},
	} {
		if got := GrantsCapability(c.limit, templates.ToolTable(), templates.ChangeFiles); got != c.want {
			t.Errorf("%+v: %t", c.limit, got)
		}
	}
}
