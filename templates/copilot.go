package templates

import (
	"slices"

	"gsd-install/resolver"
)

// decodeCopilot reads an agent of Copilot CLI or VS Code.
func decodeCopilot(stem string, document markdown) (Template, []Problem, error) {
	t := document.template(CopilotFormat, stem)
	if f, isLimited := document.header.get(keyTools); isLimited {
		names, err := nameList(f)
		if err != nil {
			return Template{}, nil, err
		}
		if !slices.Contains(names, "*") {
			allowed, unknown := translateTools(names)
			t.Tools = Tools{Listed: true, Allowed: allowed}
			if len(unknown) > 0 {
				t.Losses = append(t.Losses, "tools that only Copilot or VS Code has are left out")
			}
		}
	}
	if f, ok := document.header.get(keyDisallowed); ok {
		names, err := nameList(f)
		if err != nil {
			return Template{}, nil, err
		}
		t.Tools.Disallowed, _ = correctDisallowed(withoutPunctuation(names))
	}
	t, err := document.finish(t)
	return t, document.warningsExceptEffort(), err
}

// isCopilotAgent reports whether the file has a suffix of Copilot. An agent with a name and one of Claude's aliases as
// its model is for Claude Code despite that suffix.
func isCopilotAgent(file string, header fields) bool {
	if _, hasCopilotSuffix := stemOf(file); !hasCopilotSuffix {
		return false
	}
	isForClaude := header.index(keyName) >= 0 && resolver.Model(valueOf(header, keyModel).Text).IsAlias()
	return !isForClaude
}
