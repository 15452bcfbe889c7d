package claude

import (
	"strings"
	"testing"
)

func FuzzAProfileHasOnlyARegionThatItsFileNames(f *testing.F) {
	f.Add("[default]\nregion=a\n[profile b] ; c\r\n region = d # e\r\n", "b")
	f.Fuzz(func(t *testing.T, config, profile string) {
		if region := regionOfProfile(config, profile); !strings.Contains(config, region) {
			t.Errorf("the region is %q", region)
		}
	})
}

func TestEachProfileHasItsOwnRegion(t *testing.T) {
	const config = "[default]\nregion=a\n[profile  b] ; c\r\n region = d # e\r\n[sso-session f]\nregion = g\n"
	for profile, want := range map[string]string{"default": "a", "b": "d", "f": ""} {
		if got := regionOfProfile(config, profile); got != want {
			t.Errorf("the region of %s is %q, want %q", profile, got, want)
		}
	}
}
