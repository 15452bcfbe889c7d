package gemini

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"gsd-install/hosts/host"
	"gsd-install/internal/sieve"
	"gsd-install/templates"
)

// inspect sets file.Rejection if Gemini CLI's strict schema would reject the header.
func inspect(document templates.Document, file *host.File) {
	_, header, _ := document.Sections()
	var keys sieve.Object
	if yaml.Unmarshal([]byte(header), &keys) != nil {
		file.Rejection = "its header is not valid YAML"
	}
	known := strings.Fields(
		"kind name description display_name tools mcp_servers model temperature max_turns timeout_mins",
	)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !slices.Contains(known, key) && keys["kind"] != "remote" {
			file.Rejection = fmt.Sprintf("it has the key %.40q", key)
		}
	}
	tools, isList := keys["tools"].([]any)
	if _, hasTools := keys["tools"]; hasTools && !isList {
		file.Rejection = "its tools are not a list"
	}
	for _, tool := range tools {
		name, _ := tool.(string)
		if !looksLikeToolName(name) {
			file.Rejection = fmt.Sprintf("it has no tool named %.40q", name)
		}
	}
}

// looksLikeToolName reports whether a name has the form of Gemini CLI's tool names. Except for glob and replace, they
// are several lower-case words joined by single underscores. A * stands for all tools.
func looksLikeToolName(name string) bool {
	if name == "*" || name == "glob" || name == "replace" {
		return true
	}
	return strings.Contains(name, "_") && !strings.Contains(name, "__")
}
