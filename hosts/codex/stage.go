package codex

import (
	"path/filepath"
	"strings"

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

func stage(s *host.Stage) {
	s.Write(filepath.Join(s.GlobalDir, "config.toml"), encodeTOML(sieve.Object{"projects": stagedTrust(s, nil)}))
	for _, dir := range s.Folders(localDir) {
		s.Agents(filepath.Join(dir, host.AgentsFolder))
		stageConfig(s, filepath.Join(dir, "config.toml"))
	}
}

func stageConfig(s *host.Stage, path string) {
	content := s.ReadFile(path)
	var theirs sieve.Object
	if content == nil {
		return
	} else if decodeTOML(string(content), &theirs) != nil {
		s.Write(path, "broken")
		return
	}
	kept := sieve.Allow("model " + effortKey + ` project_root_markers features.hooks features.multi_agent
		agents.default_subagent_model agents.default_subagent_reasoning_effort agents.enabled`).Keep(theirs)
	kept["projects"] = stagedTrust(s, sieve.At[sieve.Object](theirs, "projects"))
	for name, value := range sieve.At[sieve.Object](theirs, "agents") {
		role, isRole := value.(sieve.Object)
		if !isRole || !sieve.IsName(name) {
			continue
		}
		staged, _ := sieve.AgentRules{}.Header(role)
		if named := sieve.At[string](role, "config_file"); named != "" {
			file := host.PathFrom(filepath.Dir(path), named)
			staged["config_file"] = s.Place(file)
			s.Agent(file)
		}
		sieve.At[sieve.Object](kept, "agents")[name] = staged
	}
	s.Write(path, encodeTOML(kept))
}

func stagedTrust(s *host.Stage, theirs sieve.Object) sieve.Object {
	trust := sieve.Object{}
	for _, dir := range s.Bases() {
		spelling := dir
		if within, err := filepath.Rel(s.Project, dir); err == nil && s.RealProject != "" && theirs[dir] == nil {
			spelling = filepath.Join(s.RealProject, within)
		}
		if level := sieve.At[string](theirs, spelling, "trust_level"); s.Trusts {
			trust[s.Place(dir)] = sieve.Object{"trust_level": "trusted"}
		} else if level != "" {
			trust[s.Place(dir)] = sieve.Object{"trust_level": sieve.Word(level)}
		}
	}
	return trust
}
