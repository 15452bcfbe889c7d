package claude

import (
	"testing"

	"gsd-install/resolver"
)

func TestAnAdministratorsListOfModelsIsNotWidened(t *testing.T) {
	listing := func(by owner, model resolver.Model) settingsFile {
		return settingsFile{AvailableModels: []resolver.Model{model}, settingsLocation: settingsLocation{"f", by}}
	}
	for first, want := range map[owner]bool{administrator: false, project: true} {
		rules := settingsRules{files: []settingsFile{listing(first, "sonnet"), listing(user, "opus")}}
		if got := rules.isListed("opus"); got != want {
			t.Errorf("below a list of owner %d, opus is permitted: %t", first, got)
		}
	}
}
