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

// canonicalKey returns the correct spelling of a key that we read. It ignores letter case, - and _, and knows the names
// that other tools use for the key. It returns "" for any other key.
func canonicalKey(key string) string {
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

// isAgentKey reports whether key is a key of some host, or an extra that public collections of agents often use. In a
// header that is not valid YAML, a line that starts with such a key ends the value before it.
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
	return key != "" && canonicalKey(key) == key
}

// isDialogueKey reports whether key is the label of a line in an example dialogue, such as "user:", which descriptions
// often contain.
func isDialogueKey(key string) bool {
	return strings.EqualFold(key, "user") || strings.EqualFold(key, "assistant") || key == "Context"
}

func toolLimitKeys() []string { return []string{keyTools, keyDisallowed} }
