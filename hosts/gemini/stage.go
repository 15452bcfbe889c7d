package gemini

import (
	"maps"
	"path/filepath"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
)

func stagedAgent() sieve.AgentRules {
	return sieve.AgentRules{
		Keys:  sieve.Allow("model temperature max_turns timeout_mins"),
		Known: strings.Fields("kind display_name mcp_servers agent_card_url agent_card_json auth"),
	}
}

// stage rebuilds the user's agents, settings and extensions for verify.
func stage(s *host.Stage) {
	allowed := sieve.Allow(`experimental.enableAgents agents.overrides.*.enabled agents.overrides.*.modelConfig.model
		agents.overrides.*.modelConfig.generateContentConfig.thinkingConfig.*`)
	for _, list := range []string{listKey, "modelConfigs.overrides"} {
		allowed = append(
			allowed,
			list+".match.model",
			list+".match.overrideScope",
			list+".modelConfig.model",
			list+".modelConfig.generateContentConfig.thinkingConfig.*",
		)
	}
	s.Write(filepath.Join(s.GlobalDir, settingsFile), probeSettings)
	for _, dir := range s.Folders(localDir) {
		s.Agents(filepath.Join(dir, host.AgentsFolder))
		s.JSON(filepath.Join(dir, settingsFile), allowed, func(_, kept sieve.Object) {
			maps.Copy(kept, host.DecodeSettings[sieve.Object]([]byte(probeSettings)))
		})
		for _, name := range s.ReadDirNames(filepath.Join(dir, "extensions")) {
			s.JSON(filepath.Join(dir, "extensions", name, extensionManifest), sieve.Allow("name version"), nil)
			s.Agents(filepath.Join(dir, "extensions", name, host.AgentsFolder))
		}
	}
	stageAcknowledgments(s)
}

// stageAcknowledgments marks the staged copy of a project's agent as accepted if the user has accepted the original, or
// if s.AssumeTrust is set. The user's own record would not do, because the copy has another hash.
func stageAcknowledgments(s *host.Stage) {
	record := filepath.Join(s.GlobalDir, acknowledgmentsFile)
	acceptedByUser := host.DecodeSettings[acknowledgments](s.ReadFile(record))[s.Start]
	dir := filepath.Join(s.Start, localDir, host.AgentsFolder)
	accepted := map[string]string{}
	for _, name := range s.ReadDirNames(dir) {
		path := filepath.Join(dir, name)
		safeCopy := s.Files[s.StagedPath(path)]
		file, err := host.Markdown{}.Read(safeCopy, "")
		if err == nil && (s.AssumeTrust || acceptedByUser[file.Name] == hashOf(s.ReadFile(path))) {
			accepted[file.Name] = hashOf([]byte(safeCopy))
		}
	}
	s.Write(record, text.IndentedJSON(acknowledgments{s.StagedPath(s.Start): accepted}))
}

// probeSettings make Gemini CLI log in with an API key, and turn off its usage statistics and updates.
const probeSettings = `{"security": {"auth": {"selectedType": "gemini-api-key"}},
	"privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}}`
