package copilot

import (
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/hosts/claude"
	"gsd-install/hosts/host"
	"gsd-install/internal/sieve"
)

func stagedAgent() sieve.AgentRules {
	return sieve.AgentRules{
		Keys: sieve.Allow("model reasoning-effort effort routing_tier infer target user-invocable disable-model-invocation"),
	}
}

// stage rebuilds the user's agents, settings, plugins and trusted folders for verify.
func stage(s *host.Stage) {
	allowed := sieve.Allow(`disableAllHooks enabledPlugins.* subagents.disabledSubagents
		subagents.agents.*.model subagents.agents.*.effortLevel`)
	for _, dir := range s.Folders(localDir, claude.Dir) {
		s.Agents(filepath.Join(dir, host.AgentsFolder))
		for _, name := range []string{"settings.json", "settings.local.json"} {
			s.JSON(filepath.Join(dir, name), allowed, nil)
			s.JSON(filepath.Join(dir, "copilot", name), allowed, nil)
		}
	}
	for key := range strings.FieldsSeq("name marketplace version installed_at enabled") {
		allowed = append(allowed, "installedPlugins."+key)
	}
	s.JSON(filepath.Join(s.GlobalDir, "config.json"), allowed, func(original, kept sieve.Object) {
		originals := sieve.Objects(original["installedPlugins"])
		for i, plugin := range sieve.Objects(kept["installedPlugins"]) {
			dir := sieve.At[string](originals[i], "cache_path")
			plugin["cache_path"] = s.StagedPath(dir)
			claude.StagePlugin(s, dir, nil)
		}
		trusted := []string{}
		for _, dir := range s.Bases() {
			if slices.Contains(sieve.At[[]any](original, "trustedFolders"), any(dir)) {
				trusted = append(trusted, s.StagedPath(dir))
			}
		}
		kept["trustedFolders"] = trusted
	})
}
