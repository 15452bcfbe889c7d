//go:build external

package golden

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/templates"
)

func TestPublicCollectionsInstallWhole(t *testing.T) {
	corpus := os.Getenv("GSD_TEST_CORPUS")
	if corpus == "" {
		t.Fatal("set GSD_TEST_CORPUS to the folder of the two collections; see docs/development.md")
	}
	for collection, count := range map[string]int{"voltagent": 158, "agency-agents": 184} {
		source := readTree(afero.NewOsFs(), filepath.Join(corpus, collection))
		installed := must(install(t, source, "", hosts.All()))
		for _, h := range hosts.All() {
			files, checked := installed.agents(t, h), 0
			for path, text := range source {
				header, body, _ := strings.Cut(strings.ReplaceAll(text, "\r\n", "\n"), "\n---\n")
				if strings.HasPrefix(header, "---\n") {
					checkAgainstSource(t, h, path, header, body, files)
					checked++
				}
			}
			if len(files) != count || checked != count {
				t.Errorf("%s on %s: %d files from %d templates, want %d", collection, h.ID, len(files), checked, count)
			}
		}
	}
}

// checkAgainstSource reads the template with plain patterns, not with the parser under test.
func checkAgainstSource(t *testing.T, h *host.Host, path, header, body string, files map[string]agentFile) {
	t.Helper()
	value := func(key string) string {
		match := regexp.MustCompile(`(?m)^` + key + `:(.*)$`).FindStringSubmatch(header)
		if match == nil {
			return ""
		}
		return strings.Trim(match[1], ` "`)
	}
	file := files[templates.FileName(value("name"))]
	isNamed := file.keys["name"] == value("name") || h.ID == "gemini" && file.keys["name"] != nil
	lacksEffort := hasEffortWithoutModel(h) && file.keys[h.Carrier.Key] == nil
	if strings.ReplaceAll(file.body, "\u2060", "") != body || !isNamed || lacksEffort {
		t.Errorf("%s on %s: the body, the name or the effort did not arrive", path, h.ID)
	}
	if tools := value("tools"); h.ID == "claude" && tools != "" && file.keys["tools"] != tools {
		t.Errorf("%s: the tools %q became %v", path, tools, file.keys["tools"])
	}
}
