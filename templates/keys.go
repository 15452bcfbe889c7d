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
	keyExtends     = "extends"
)

// properSpelling gives the key that we read for any spelling of it that differs in letter case,
// - or _, or that another tool uses, and "" for every other key.
func properSpelling(key string) string {
	folded := strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(key, "-", ""), "_", ""))
	switch folded {
	case keyName, keyDescription, keyTools, keyModel, keyEffort:
		return folded
	case "allowedtools", "allowtools":
		return keyTools
	case "disallowedtools",
		"disallowtools",
		"deniedtools",
		"denytools",
		"blockedtools",
		"excludedtools",
		"excludetools":
		return keyDisallowed
	case "effortlevel", "reasoningeffort", "modelreasoningeffort":
		return keyEffort
	case "routingtier":
		return keyRoutingTier
	}
	return ""
}

// isAgentKey says that a line starting with key ends the value before it, even
// in a header that is not YAML: the hosts' keys, and the collections' usual extras.
func isAgentKey(key string) bool {
	switch key {
	case "color", "permissionMode", "maxTurns", "skills", "mcpServers", "hooks", "memory", "background",
		"isolation", "initialPrompt", "allowed-tools", "allowedTools",
		keyExtends, "kind", "max_turns", "timeout_mins", "display_name", "mcp_servers",
		"mode", "temperature", "top_p", "steps", keyVariant, keyPermission,
		"argument-hint", "handoffs", "mcp-servers", "target", "user-invocable", "disable-model-invocation",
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
