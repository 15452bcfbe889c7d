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

// stagedVariables returns the environment variables that affect which agents load, and their models and efforts.
func stagedVariables() []string {
	return strings.Fields(`CLAUDE_CODE_EFFORT_LEVEL CLAUDE_CODE_SUBAGENT_EFFORT CLAUDE_CODE_ALWAYS_ENABLE_EFFORT
		CLAUDE_CODE_SUBAGENT_MODEL CLAUDE_CODE_SUBAGENT_MODEL_FORCE CLAUDE_CODE_SUBAGENT_NO_SMALL_MODELS ANTHROPIC_MODEL
		ANTHROPIC_DEFAULT_MODEL ANTHROPIC_DEFAULT_OPUS_MODEL ANTHROPIC_DEFAULT_SONNET_MODEL ANTHROPIC_DEFAULT_HAIKU_MODEL
		ANTHROPIC_DEFAULT_FABLE_MODEL ANTHROPIC_CUSTOM_MODEL_OPTION ANTHROPIC_CUSTOM_MODEL_OPTION_SUPPORTED_CAPABILITIES
		ANTHROPIC_DEFAULT_OPUS_MODEL_SUPPORTED_CAPABILITIES ANTHROPIC_DEFAULT_SONNET_MODEL_SUPPORTED_CAPABILITIES
		ANTHROPIC_DEFAULT_HAIKU_MODEL_SUPPORTED_CAPABILITIES ANTHROPIC_DEFAULT_FABLE_MODEL_SUPPORTED_CAPABILITIES
		CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_FOUNDRY CLAUDE_CODE_USE_VERTEX AWS_REGION
		ANTHROPIC_BEDROCK_REGION_PREFIX CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP CLAUDE_CODE_DISABLE_BUNDLED_SKILLS
		CLAUDE_CODE_SAFE_MODE CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS
		CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS`)
}

// stage rebuilds the user's variables, settings, agents and plugins for verify.
func stage(s *host.Stage) {
	s.Variables(stagedVariables()...)
	// The region is staged as a variable, because the AWS config that may name it can also name programs to run.
	if rules, _ := readRules(s.Surroundings); rules.region.IsSet() && s.Getenv(regionVar) == "" {
		s.Env = append(s.Env, regionVar+"="+sieve.Word(rules.region.Value))
	}
	if body := stagedExtraBody(s.Getenv(extraBodyVar)); body != "" {
		s.Env = append(s.Env, extraBodyVar+"="+body)
	}
	var envKeys sieve.Keys
	for _, name := range stagedVariables() {
		envKeys = append(envKeys, "env."+name)
	}
	settingsKeys := append(sieve.Allow(`model availableModels modelOverrides.* effortLevel maxEffortLevel
		modelSettings.*.effortLevel modelSettings.*.maxEffortLevel alwaysThinkingEnabled disableAllHooks
		enabledPlugins.* skillOverrides.* disableBundledSkills`), envKeys...)
	s.JSON(filepath.Join(s.Home, ".claude.json"), envKeys, amendSettings)
	for _, dir := range s.Folders(Dir) {
		s.Agents(filepath.Join(dir, host.AgentsFolder))
		s.JSON(filepath.Join(dir, ".claude.json"), envKeys, amendSettings)
		s.JSON(filepath.Join(dir, "settings.json"), settingsKeys, amendSettings)
		s.JSON(filepath.Join(dir, "settings.local.json"), settingsKeys, amendSettings)
		for _, name := range s.ReadDirNames(filepath.Join(dir, "skills")) {
			plugin := filepath.Join(dir, "skills", name)
			if s.ReadFile(filepath.Join(plugin, pluginManifest)) != nil {
				StagePlugin(s, plugin, nil)
			}
		}
	}
	stageInstalledPlugins(s)
}

// stagedExtraBody returns the JSON of CLAUDE_CODE_EXTRA_BODY reduced to its effort, or "" if nothing is left of it.
func stagedExtraBody(body string) string {
	kept := sieve.Allow(Param).Keep(host.DecodeSettings[sieve.Object]([]byte(body)))
	if len(kept) == 0 {
		return ""
	}
	return string(text.JSON(kept))
}

// amendSettings adds the two settings that a list of allowed keys cannot select: the effort inside the extra body, and
// the permission rules that deny an agent.
func amendSettings(original, kept sieve.Object) {
	if body := stagedExtraBody(sieve.At[string](original, "env", extraBodyVar)); body != "" {
		sieve.At[sieve.Object](kept, "env")[extraBodyVar] = body
	}
	var denied []string
	for _, item := range sieve.At[[]any](original, "permissions", "deny") {
		rule, _ := item.(string)
		deniesAgent := strings.HasPrefix(rule, "Agent(") || strings.HasPrefix(rule, "Task(")
		if deniesAgent && sieve.IsName(rule) {
			denied = append(denied, rule)
		}
	}
	if denied != nil {
		kept["permissions"] = sieve.Object{"deny": denied}
	}
}

// StagePlugin stages the manifest and the agents of the plugin in dir, and its skills if the stage includes skills. It
// looks for agents in the usual folder, at the paths that the manifest lists, and at agentPaths, which are relative to
// dir.
func StagePlugin(s *host.Stage, dir string, agentPaths []string) {
	for _, name := range []string{pluginManifest, "plugin.json", ".plugin/plugin.json", ".github/plugin/plugin.json"} {
		s.JSON(filepath.Join(dir, name), sieve.Allow("name version agents skills commands"), func(original, _ sieve.Object) {
			agentPaths = append(agentPaths, manifestPaths(text.JSON(original["agents"]))...)
		})
	}
	for _, relative := range append(agentPaths, host.AgentsFolder) {
		s.Agents(filepath.Join(dir, relative))
	}
	if s.HasSkills {
		stagePluginSkills(s, dir)
	}
}

// stageSkills stages the skills and commands of the user and of the projects. StagePlugin stages those of a plugin.
func stageSkills(s *host.Stage) {
	for _, dir := range s.Folders(Dir) {
		for _, name := range s.ReadDirNames(filepath.Join(dir, skillsFolder)) {
			stageSkill(s, filepath.Join(dir, skillsFolder, name, skillFile))
		}
		stageSkillsBelow(s, filepath.Join(dir, commandsFolder), 0)
	}
}

func stagePluginSkills(s *host.Stage, dir string) {
	manifest := host.DecodeSettings[map[string]json.RawMessage](s.ReadFile(filepath.Join(dir, pluginManifest)))
	for _, kind := range []string{skillsFolder, commandsFolder} {
		for _, relative := range append(manifestPaths(manifest[kind]), kind) {
			stageSkillsBelow(s, filepath.Join(dir, relative), 0)
		}
	}
}

// stageSkillsBelow stages every Markdown file at or below path as a skill.
func stageSkillsBelow(s *host.Stage, path string, depth int) {
	if strings.HasSuffix(path, ".md") {
		stageSkill(s, path)
	}
	for _, name := range s.ReadDirNames(path) {
		if depth < maxCommandDepth {
			stageSkillsBelow(s, filepath.Join(path, name), depth+1)
		}
	}
}

// stageSkill stages a skill's header with a placeholder for its body. The real body is never staged, because it can run
// commands.
func stageSkill(s *host.Stage, path string) {
	if content := s.ReadFile(path); content != nil {
		allowed := sieve.AgentRules{Keys: sieve.Allow("effort model context agent")}
		// Rebuild fails for a skill with no header, and then the copy needs no header either.
		safeCopy, _, _ := host.Markdown{}.Rebuild(string(content), allowed)
		s.Write(path, safeCopy+"This text stands in for the skill's own.\n")
	}
}

// stageInstalledPlugins stages the plugins of installed_plugins.json. It also invents a local marketplace for each,
// because the user's real marketplace would name a URL.
func stageInstalledPlugins(s *host.Stage) {
	dir := filepath.Join(s.GlobalDir, "plugins")
	entriesByMarket := map[string][]sieve.Object{}
	allowed := sieve.Allow(`version plugins.*.scope plugins.*.version plugins.*.entryDeclarations.agents
		plugins.*.entryDeclarations.skills plugins.*.entryDeclarations.strict plugins.*.entryDeclarations.relativeSource`)
	s.JSON(filepath.Join(dir, "installed_plugins.json"), allowed, func(original, kept sieve.Object) {
		for id, installs := range sieve.At[sieve.Object](kept, "plugins") {
			originals := sieve.Objects(sieve.At[any](original, "plugins", id))
			for i, install := range sieve.Objects(installs) {
				name, market, _ := strings.Cut(id, "@")
				entriesByMarket[market] = append(entriesByMarket[market], stageInstall(s, name, market, originals[i], install))
			}
		}
	})
	known := sieve.Object{}
	for market, plugins := range entriesByMarket {
		marketRoot := marketDir(s, market)
		s.Files[filepath.Join(marketRoot, marketManifest)] = text.IndentedJSON(
			sieve.Object{"name": market, "owner": sieve.Object{"name": "stage"}, "plugins": plugins},
		)
		known[market] = sieve.Object{
			"source":          sieve.Object{"source": "directory", "path": marketRoot},
			"installLocation": marketRoot,
			"lastUpdated":     "2026-01-01T00:00:00Z",
		}
	}
	s.Write(filepath.Join(dir, "known_marketplaces.json"), text.IndentedJSON(known))
}

// stageInstall stages one installed plugin, copies it into its marketplace, and points the paths in kept at the stage.
// It returns the plugin's entry for marketplace.json.
func stageInstall(s *host.Stage, name, market string, original, kept sieve.Object) sieve.Object {
	dir := sieve.At[string](original, "installPath")
	declared := sieve.At[sieve.Object](kept, "entryDeclarations")
	if original["entryDeclarations"] == nil {
		entry := host.DecodeSettings[sieve.Object](entryInMarketplace(s.Surroundings, name+"@"+market))
		declared = sieve.Allow("agents skills strict relativeSource").Keep(entry)
	}
	kept["installPath"] = s.StagedPath(dir)
	if project := sieve.At[string](original, "projectPath"); project != "" {
		kept["projectPath"] = s.StagedPath(project)
	}
	StagePlugin(s, dir, manifestPaths(text.JSON(declared["agents"])))
	for _, relative := range manifestPaths(text.JSON(declared["skills"])) {
		if s.HasSkills {
			stageSkillsBelow(s, filepath.Join(dir, relative), 0)
		}
	}
	folder := templates.FileName(name)
	if source := sieve.At[string](declared, "relativeSource"); source != "" && filepath.Clean(source) == "." {
		folder = "" // Claude Code treats a plugin at the root of its marketplace differently
	}
	for path, content := range maps.Clone(s.Files) {
		if within, isInPlugin := strings.CutPrefix(path, s.StagedPath(dir)+string(filepath.Separator)); isInPlugin {
			s.Files[filepath.Join(marketDir(s, market), folder, within)] = content
		}
	}
	entry := sieve.Object{"name": name, "source": "./" + folder}
	maps.Copy(entry, declared)
	delete(entry, "relativeSource")
	return entry
}

func marketDir(s *host.Stage, market string) string {
	return filepath.Join(s.Root, "markets", templates.FileName(market))
}
