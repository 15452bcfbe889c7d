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
		for _, name := range s.Names(filepath.Join(dir, "extensions")) {
			s.JSON(filepath.Join(dir, "extensions", name, extensionManifest), sieve.Allow("name version"), nil)
			s.Agents(filepath.Join(dir, "extensions", name, host.AgentsFolder))
		}
	}
	stageAcknowledgments(s)
}

// stageAcknowledgments accepts the stand-in of each agent that the user has accepted.
func stageAcknowledgments(s *host.Stage) {
	record, dir := filepath.Join(s.GlobalDir, acknowledgmentsFile), filepath.Join(s.Start, localDir, host.AgentsFolder)
	theirs, accepted := host.DecodeSettings[acknowledgments](s.ReadFile(record))[s.Start], map[string]string{}
	for _, name := range s.Names(dir) {
		path := filepath.Join(dir, name)
		standIn := s.Files[s.Place(path)]
		file, err := host.Markdown{}.Read(standIn, "")
		if err == nil && (s.Trusts || theirs[file.Name] == hashOf(s.ReadFile(path))) {
			accepted[file.Name] = hashOf([]byte(standIn))
		}
	}
	s.Write(record, text.IndentedJSON(acknowledgments{s.Place(s.Start): accepted}))
}

// probeSettings let the host start with a key, and keep it from calling home.
const probeSettings = `{"security": {"auth": {"selectedType": "gemini-api-key"}},
	"privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}}`
