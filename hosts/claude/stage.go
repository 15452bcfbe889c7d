package claude

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
	"gsd-install/templates"
)

func stagedAgent() sieve.AgentRules {
	return sieve.AgentRules{Keys: sieve.Allow("model effort routing_tier")}
}

func stagedVariables() []string {
	return strings.Fields(`CLAUDE_CODE_EFFORT_LEVEL CLAUDE_CODE_SUBAGENT_EFFORT CLAUDE_CODE_ALWAYS_ENABLE_EFFORT
		CLAUDE_CODE_SUBAGENT_MODEL CLAUDE_CODE_SUBAGENT_MODEL_FORCE CLAUDE_CODE_SUBAGENT_NO_SMALL_MODELS ANTHROPIC_MODEL
		ANTHROPIC_DEFAULT_MODEL ANTHROPIC_DEFAULT_OPUS_MODEL ANTHROPIC_DEFAULT_SONNET_MODEL ANTHROPIC_DEFAULT_HAIKU_MODEL
		ANTHROPIC_DEFAULT_FABLE_MODEL CLAUDE_CODE_USE_VERTEX CLAUDE_CODE_SAFE_MODE CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS
		CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS`)
}

func stage(s *host.Stage) {
	s.Variables(stagedVariables()...)
	if body := stagedBody(s.Getenv(extraBodyVar)); body != "" {
		s.Env = append(s.Env, extraBodyVar+"="+body)
	}
	var envKeys sieve.Keys
	for _, name := range stagedVariables() {
		envKeys = append(envKeys, "env."+name)
	}
	settingsKeys := append(sieve.Allow(`model availableModels modelOverrides.* effortLevel maxEffortLevel
		modelSettings.*.effortLevel modelSettings.*.maxEffortLevel alwaysThinkingEnabled disableAllHooks `+
		`enabledPlugins.*`), envKeys...)
	s.JSON(filepath.Join(s.Home, ".claude.json"), envKeys, amendSettings)
	for _, dir := range s.Folders(Dir) {
		s.Agents(filepath.Join(dir, host.AgentsFolder))
		s.JSON(filepath.Join(dir, ".claude.json"), envKeys, amendSettings)
		s.JSON(filepath.Join(dir, "settings.json"), settingsKeys, amendSettings)
		s.JSON(filepath.Join(dir, "settings.local.json"), settingsKeys, amendSettings)
		for _, name := range s.Names(filepath.Join(dir, "skills")) {
			if plugin := filepath.Join(dir, "skills", name); s.ReadFile(filepath.Join(plugin, pluginManifest)) != nil {
				StagePlugin(s, plugin, nil)
			}
		}
	}
	stageInstalledPlugins(s)
}

// stagedBody keeps only the effort of an extra body.
func stagedBody(body string) string {
	kept := sieve.Allow(Param).Keep(host.DecodeSettings[sieve.Object]([]byte(body)))
	if len(kept) == 0 {
		return ""
	}
	return string(text.JSON(kept))
}

// amendSettings adds the extra body, and the rules that deny an agent.
func amendSettings(theirs, kept sieve.Object) {
	if body := stagedBody(sieve.At[string](theirs, "env", extraBodyVar)); body != "" {
		sieve.At[sieve.Object](kept, "env")[extraBodyVar] = body
	}
	var denied []string
	for _, rule := range sieve.At[[]any](theirs, "permissions", "deny") {
		if rule, _ := rule.(string); sieve.IsName(rule) &&
			(strings.HasPrefix(rule, "Agent(") || strings.HasPrefix(rule, "Task(")) {
			denied = append(denied, rule)
		}
	}
	if denied != nil {
		kept["permissions"] = sieve.Object{"deny": denied}
	}
}

// StagePlugin stages a plugin's manifest, and the agents in its usual folder, in the manifest's places and in these.
func StagePlugin(s *host.Stage, dir string, places []string) {
	for _, name := range []string{pluginManifest, "plugin.json", ".plugin/plugin.json", ".github/plugin/plugin.json"} {
		s.JSON(filepath.Join(dir, name), sieve.Allow("name version agents skills commands"), func(theirs, _ sieve.Object) {
			places = append(places, placesIn(text.JSON(theirs["agents"]))...)
		})
	}
	for _, place := range append(places, host.AgentsFolder) {
		s.Agents(filepath.Join(dir, place))
	}
	if s.HasSkills {
		stagePluginsSkills(s, dir)
	}
}

// stageSkills stages those of the user and the projects. A plugin's are staged with it.
func stageSkills(s *host.Stage) {
	for _, dir := range s.Folders(Dir) {
		for _, name := range s.Names(filepath.Join(dir, skillsFolder)) {
			stageSkill(s, filepath.Join(dir, skillsFolder, name, skillFile))
		}
		stageSkillsBelow(s, filepath.Join(dir, commandsFolder), 0)
	}
}

func stagePluginsSkills(s *host.Stage, dir string) {
	manifest := host.DecodeSettings[map[string]json.RawMessage](s.ReadFile(filepath.Join(dir, pluginManifest)))
	for _, kind := range []string{skillsFolder, commandsFolder} {
		for _, place := range append(placesIn(manifest[kind]), kind) {
			stageSkillsBelow(s, filepath.Join(dir, place), 0)
		}
	}
}

func stageSkillsBelow(s *host.Stage, path string, depth int) {
	if strings.HasSuffix(path, ".md") {
		stageSkill(s, path)
	}
	for _, name := range s.Names(path) {
		if depth < deepestCommand {
			stageSkillsBelow(s, filepath.Join(path, name), depth+1)
		}
	}
}

// stageSkill never keeps the body, which can run commands.
func stageSkill(s *host.Stage, path string) {
	if content := s.ReadFile(path); content != nil {
		allowed := sieve.AgentRules{Keys: sieve.Allow("effort model context agent")}
		standIn, _, _ := host.Markdown{}.Rebuild(string(content), allowed) // one with no header needs none
		s.Write(path, standIn+"This text stands in for the skill's own.\n")
	}
}

// stageInstalledPlugins also makes up each one's marketplace, since the user's would name a URL.
func stageInstalledPlugins(s *host.Stage) {
	dir, offers := filepath.Join(s.GlobalDir, "plugins"), map[string][]sieve.Object{}
	allowed := sieve.Allow(
		"version plugins.*.scope plugins.*.version plugins.*.entryDeclarations.agents plugins.*.entryDeclarations.strict",
	)
	s.JSON(filepath.Join(dir, "installed_plugins.json"), allowed, func(theirs, kept sieve.Object) {
		for id, installs := range sieve.At[sieve.Object](kept, "plugins") {
			originals := sieve.Objects(sieve.At[any](theirs, "plugins", id))
			for i, install := range sieve.Objects(installs) {
				name, market, _ := strings.Cut(id, "@")
				offers[market] = append(offers[market], stageInstall(s, name, market, originals[i], install))
			}
		}
	})
	known := sieve.Object{}
	for market, plugins := range offers {
		home := marketDir(s, market)
		s.Files[filepath.Join(home, ".claude-plugin", "marketplace.json")] = text.IndentedJSON(
			sieve.Object{"name": market, "owner": sieve.Object{"name": "stage"}, "plugins": plugins},
		)
		known[market] = sieve.Object{
			"source":          sieve.Object{"source": "directory", "path": home},
			"installLocation": home,
			"lastUpdated":     "2026-01-01T00:00:00Z",
		}
	}
	s.Write(filepath.Join(dir, "known_marketplaces.json"), text.IndentedJSON(known))
}

// stageInstall gives the plugin's entry for its marketplace.
func stageInstall(s *host.Stage, name, market string, theirs, kept sieve.Object) sieve.Object {
	dir, declared := sieve.At[string](theirs, "installPath"), sieve.At[sieve.Object](kept, "entryDeclarations")
	kept["installPath"] = s.Place(dir)
	if project := sieve.At[string](theirs, "projectPath"); project != "" {
		kept["projectPath"] = s.Place(project)
	}
	StagePlugin(s, dir, placesIn(text.JSON(declared["agents"])))
	folder := templates.FileName(name)
	for path, content := range maps.Clone(s.Files) {
		if within, isItsOwn := strings.CutPrefix(path, s.Place(dir)+string(filepath.Separator)); isItsOwn {
			s.Files[filepath.Join(marketDir(s, market), folder, within)] = content
		}
	}
	entry := sieve.Object{"name": name, "source": "./" + folder}
	maps.Copy(entry, declared)
	return entry
}

func marketDir(s *host.Stage, market string) string {
	return filepath.Join(s.Root, "markets", templates.FileName(market))
}
