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

func TestAnotherSpellingOfAPermittedModel(t *testing.T) {
	for _, c := range []struct {
		entry, model resolver.Model
		want         permission
	}{
		{"claude-haiku-4-5", "claude-haiku-4-5-20251001", permitted},
		{"claude-haiku-4-5-20251001", "claude-haiku-4-5", doubtful},
		{"claude-opus-4-8", "us.anthropic.claude-opus-4-8", permitted},
		{"claude-opus-4-8", "claude-opus-4.8", forbidden},
	} {
		rules := settingsRules{files: []settingsFile{{AvailableModels: []resolver.Model{c.entry}}}}
		rules.files[0].path = "f"
		rules.provider.Value = bedrock
		if got := rules.permissionOf(c.model); got != c.want {
			t.Errorf("%s gives %s the permission %d, want %d", c.entry, c.model, got, c.want)
		}
	}
}
