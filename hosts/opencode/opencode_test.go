package opencode

import (
	"strings"
	"testing"

	"gsd-install/hosts/host"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

func TestALimitIsWrittenOnlyAsDenials(t *testing.T) {
	content, _ := Host().Render(testkit.Template("a.md", testkit.Agent("a", "tools: Read\n")), host.Setup{})
	written := content.String()
	if !strings.Contains(written, "  bash: deny\n") || strings.Contains(written, "read:") ||
		strings.Contains(written, "allow") {
		t.Error(written)
	}
}

func TestAnEffortIsWrittenOnlyBesideAModel(t *testing.T) {
	for model, want := range map[resolver.Model]resolver.Effort{"": "", "anthropic/claude-opus-4-8": resolver.Low} {
		if fit := Host().Fit(testkit.Config(""), resolver.Low, model); fit.Written != want {
			t.Errorf("beside %q: %+v", model, fit)
		}
	}
}
