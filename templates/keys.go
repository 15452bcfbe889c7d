package templates

import "strings"

// The header keys that gsd-install itself reads.
const (
	keyName        = "name"
	keyDescription = "description"
	keyTools       = "tools"
	keyDisallowed  = "disallowedTools"
	keyModel       = "model"
	keyEffort      = "effort"
	keyRoutingTier = "routing_tier"
)

// properSpelling gives the key that we read for any spelling of it that differs
// in letter case, - or _, and "" for every other key.
func properSpelling(key string) string {
	folded := strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(key, "-", ""), "_", ""))
	switch folded {
	case keyName, keyDescription, keyTools, keyModel, keyEffort:
		return folded
	case "disallowedtools":
		return keyDisallowed
	case "routingtier":
		return keyRoutingTier
	}
	return ""
}

// isAgentKey says that a line starting with key ends the value before it, even
// in a header that is not YAML: Claude Code's keys, and the collections' usual extras.
func isAgentKey(key string) bool {
	switch key {
	case "color", "permissionMode", "maxTurns", "skills", "mcpServers", "hooks", "memory", "background",
		"isolation", "initialPrompt", "allowed-tools", "allowedTools",
		"author", "category", "emoji", "license", "metadata", "services", "tags", "version", "vibe":
		return true
	}
	return key != "" && properSpelling(key) == key
}

// isDialogueKey says that key is a speaker in a description's worked example.
func isDialogueKey(key string) bool {
	return strings.EqualFold(key, "user") || strings.EqualFold(key, "assistant") || key == "Context"
}

func toolLimitKeys() []string { return []string{keyTools, keyDisallowed} }
