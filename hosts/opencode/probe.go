package opencode

import (
	"maps"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

func (f Flavor) probe() host.Probe {
	return host.Probe{
		Command:       f.probeCommand,
		Spawn:         spawnCall,
		LevelOfBudget: levelOfBudget,
		Reaches: func(model resolver.Model) bool {
			return model == "" || slices.Contains(f.recordedProviders(), providerOf(model))
		},
	}
}

// recordedProviders returns the providers that probeCommand points at the recorder.
func (f Flavor) recordedProviders() []string {
	providers := []string{"anthropic", "openai", "google"}
	if f.IsFork {
		return providers
	}
	return append(providers, "opencode", "opencode-go", "github-copilot", "openrouter", "zai", "moonshotai", "deepseek")
}

func (f Flavor) probeCommand(run host.ProbeRun) (args, env []string) {
	type provider struct {
		Options map[string]string `json:"options"`
	}
	providers := map[string]provider{}
	for _, name := range f.recordedProviders() {
		providers[name] = provider{map[string]string{"baseURL": run.URL + "/v1", "apiKey": host.DummyKey}}
	}
	config := sieve.Object{}
	maps.Copy(config, host.DecodeSettings[sieve.Object]([]byte(run.Inline)))
	config["provider"] = providers
	env = []string{"npm_config_offline=true", f.variable("CONFIG_CONTENT") + "=" + string(text.JSON(config))}
	if !run.Live {
		env = append(env, f.variable("PURE=1"))
	}
	for feature := range strings.FieldsSeq("AUTOUPDATE MODELS_FETCH DEFAULT_PLUGINS LSP_DOWNLOAD SHARE") {
		env = append(env, f.variable("DISABLE_"+feature+"=1"))
	}
	return []string{"run", "--model", "anthropic/claude-opus-4-8", "--title", "verify", run.Prompt}, env
}

func spawnCall(request host.SpawnRequest, offered []string) (host.ToolCall, bool) {
	arguments := map[string]string{"description": request.ID, "prompt": request.Prompt, "subagent_type": request.Agent}
	return host.ToolCall{Name: "task", Arguments: text.JSON(arguments)}, slices.Contains(offered, "task")
}
