package git

import "testing"

func TestALocationIsShownWithoutItsSecret(t *testing.T) {
	for source, want := range map[string]string{
		"https://me:secret@example.com/a.git#main:x/": "https://example.com/a.git#main:x",
		"https://secret@example.com/a.git":            "https://example.com/a.git",
		"ssh://git:secret@example.com/a.git#v1":       "ssh://git@example.com/a.git#v1",
	} {
		if location, err := Parse(source); err != nil || location.String() != want {
			t.Errorf("%s is shown as %s: %v", source, location, err)
		}
	}
}

func TestWhatGitWouldActOnIsRefused(t *testing.T) {
	for _, source := range []string{"ext::sh", "http://example.com/a", "file:///a#--upload-pack=x", "file:///a#:../b"} {
		if _, err := Parse(source); err == nil {
			t.Errorf("%s is taken", source)
		}
	}
}
