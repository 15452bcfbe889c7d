package codex

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/internal/sieve"
)

func stagedAgent() sieve.AgentRules {
	return sieve.AgentRules{
		Keys: sieve.Allow("model " + effortKey + " model_reasoning_summary model_verbosity sandbox_mode approval_policy " +
			"web_search personality service_tier plan_mode_reasoning_effort nickname_candidates"),
		Known: strings.Fields("hooks mcp_servers notify otel features skills tools agents instructions profile " +
			"model_provider model_providers openai_base_url chatgpt_base_url model_instructions_file model_catalog_json " +
			"compact_prompt sandbox_workspace_write shell_environment_policy default_permissions permissions " +
			"approvals_reviewer model_context_window model_auto_compact_token_limit review_model"),
	}
}

// stage rebuilds the user's agents and config files for verify.
func stage(s *host.Stage) {
	// The loop replaces this file if the user has a config of their own.
	s.Write(filepath.Join(s.GlobalDir, "config.toml"), encodeTOML(sieve.Object{"projects": stagedTrust(s, nil)}))
	for _, dir := range s.Folders(localDir) {
		s.Agents(filepath.Join(dir, host.AgentsFolder))
		stageConfig(s, filepath.Join(dir, "config.toml"))
	}
	stageCache(s)
}

// stageCatalog stages the models of a catalog, and returns the path of the copy.
func stageCatalog(s *host.Stage, path string) string {
	s.JSON(path, sieve.Allow("models.* models.*.* models.*.*.* models.*.*.*.* models.*.*.*.*.*"), nil)
	return s.StagedPath(path)
}

// stageCache stages Codex's cached list of models as a catalog, if Codex would use it. Codex reads the cache itself
// only with OpenAI as its provider, and the recorder is another.
func stageCache(s *host.Stage) {
	for _, dir := range s.Folders(localDir) {
		var config sieve.Object
		_ = decodeTOML(string(s.ReadFile(filepath.Join(dir, "config.toml"))), &config) // a broken one chooses nothing
		if config["model_catalog_json"] != nil || cmp.Or(sieve.At[string](config, "model_provider"), "openai") != "openai" {
			return
		}
	}
	path := filepath.Join(s.GlobalDir, cacheFile)
	if gjson.GetBytes(s.ReadFile(path), "models.0.slug").Exists() {
		s.Inline = stageCatalog(s, path)
	}
}

// stageConfig stages a config.toml and the role files that it names. If the file is not valid TOML, neither is its
// copy.
func stageConfig(s *host.Stage, path string) {
	content := s.ReadFile(path)
	if content == nil {
		return
	}
	var original sieve.Object
	if decodeTOML(string(content), &original) != nil {
		s.Write(path, "broken")
		return
	}
	kept := sieve.Allow("model " + effortKey + ` project_root_markers features.hooks features.multi_agent
		agents.default_subagent_model agents.default_subagent_reasoning_effort agents.enabled`).Keep(original)
	kept["projects"] = stagedTrust(s, sieve.At[sieve.Object](original, "projects"))
	if file := sieve.At[string](original, "model_catalog_json"); file != "" {
		kept["model_catalog_json"] = stageCatalog(s, host.ResolvePath(filepath.Dir(path), file))
	}
	for name, value := range sieve.At[sieve.Object](original, "agents") {
		role, isRole := value.(sieve.Object)
		if !isRole || !sieve.IsName(name) {
			continue
		}
		staged, _ := sieve.AgentRules{}.Header(role)
		if configPath := sieve.At[string](role, "config_file"); configPath != "" {
			file := host.ResolvePath(filepath.Dir(path), configPath)
			staged["config_file"] = s.StagedPath(file)
			s.Agent(file)
		}
		sieve.At[sieve.Object](kept, "agents")[name] = staged
	}
	s.Write(path, encodeTOML(kept))
}

// stagedTrust returns the projects table of a staged config. It gives each staged folder the trust level that the
// user's table gives the real folder, or trusts every folder if s.AssumeTrust is set.
func stagedTrust(s *host.Stage, original sieve.Object) sieve.Object {
	trust := sieve.Object{}
	for _, dir := range s.Bases() {
		// The user's table may list the folder under its path with links resolved.
		key := dir
		if within, err := filepath.Rel(s.Project, dir); err == nil && s.RealProject != "" && original[dir] == nil {
			key = filepath.Join(s.RealProject, within)
		}
		level := sieve.At[string](original, key, "trust_level")
		if s.AssumeTrust {
			trust[s.StagedPath(dir)] = sieve.Object{"trust_level": "trusted"}
		} else if level != "" {
			trust[s.StagedPath(dir)] = sieve.Object{"trust_level": sieve.Word(level)}
		}
	}
	return trust
}
