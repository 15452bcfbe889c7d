package opencode

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
)

func stagedAgent() sieve.AgentRules {
	return sieve.AgentRules{Keys: sieve.Allow(agentKeys + " color routing_tier")}
}

// agentKeys are the keys to stage, both from an agent file's header and from an agent in a config file.
const agentKeys = "model variant mode disable hidden reasoningEffort effort options.reasoningEffort options.effort"

// stage rebuilds the user's variables, agents and config files for verify.
func (f Flavor) stage(s *host.Stage) {
	var allowed sieve.Keys
	for key := range strings.FieldsSeq(agentKeys) {
		allowed = append(allowed, "agent.*."+key)
	}
	for key := range strings.FieldsSeq("id reasoning variants.*.disabled variants.*.reasoningEffort variants.*.effort") {
		for _, provider := range f.recordedProviders() {
			allowed = append(allowed, "provider."+provider+".models.*."+key)
		}
	}
	f.stageCache(s)
	s.Variables(f.variable("PURE"), f.variable("DISABLE_PROJECT_CONFIG"))
	inline := host.DecodeSettings[sieve.Object]([]byte(s.Getenv(f.variable("CONFIG_CONTENT"))))
	s.Inline = string(text.JSON(allowed.Keep(inline)))
	s.JSON(s.PathVariable(f.variable("CONFIG")), allowed, nil)
	folders := s.Folders(".opencode", "."+f.Name, "."+f.Name+"code", ".config/"+f.Name)
	if config := s.Getenv("XDG_CONFIG_HOME"); config != "" {
		folders = append(folders, filepath.Join(config, f.Name))
	}
	for _, dir := range folders {
		s.Agents(filepath.Join(dir, "agent"))
		s.Agents(filepath.Join(dir, "agents"))
		s.JSON(filepath.Join(dir, "config.json"), allowed, nil)
	}
	for _, dir := range append(folders, s.Bases()...) {
		for _, name := range []string{"opencode.json", "opencode.jsonc", f.Name + ".json", f.Name + ".jsonc"} {
			s.JSON(filepath.Join(dir, name), allowed, nil)
		}
	}
}

// stageCache stages the list of models that the host has downloaded, for the providers that the recorder stands in for.
func (f Flavor) stageCache(s *host.Stage) {
	var allowed sieve.Keys
	for key := range strings.FieldsSeq(`id name npm env models.*.id models.*.name models.*.family models.*.release_date
		models.*.attachment models.*.reasoning models.*.reasoning_options.* models.*.temperature models.*.tool_call
		models.*.status models.*.limit.* models.*.modalities.* models.*.provider.npm`) {
		allowed = append(allowed, "*."+key)
	}
	kept := sieve.Object{}
	cache := gjson.ParseBytes(s.ReadFile(f.cachePath(s.Surroundings)))
	for _, provider := range f.recordedProviders() {
		if entry := cache.Get(provider); entry.IsObject() {
			kept[provider] = entry.Value()
		}
	}
	if len(kept) > 0 {
		s.Write(filepath.Join(s.Home, ".cache", f.Name, "models.json"), string(text.JSON(allowed.Keep(kept))))
	}
}
