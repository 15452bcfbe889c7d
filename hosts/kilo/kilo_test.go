package kilo

import (
	"strings"
	"testing"

	"gsd-install/hosts/host"
	"gsd-install/internal/testkit"
)

func TestNoPromptCanReadAVariableOrAFile(t *testing.T) {
	template := testkit.Template("a.md", testkit.Agent("a", "tools: Read\n")+"{env:KEY} {file:key}")
	content, _ := Host().Render(template, host.Setup{})
	written := content.String()
	if strings.Contains(written, "{env:") || strings.Contains(written, "{file:") ||
		!strings.Contains(written, "background_process: deny") {
		t.Error(written)
	}
}
