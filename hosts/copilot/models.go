package copilot

import (
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

func models() host.Models {
	return host.Models{
		DefaultLadder: resolver.Span(resolver.Low, resolver.Max),
		// These are the models that `copilot help config` lists.
		Known: `claude-sonnet-5.5 claude-sonnet-5 claude-sonnet-4.6 claude-fable-5.1 claude-fable-5
			claude-opus-5.5 claude-opus-5 claude-opus-4.8 claude-opus-4.8-fast claude-haiku-5.5 claude-haiku-4.5 gpt-6.1-sol
			gpt-6-sol gpt-6-luna gpt-6-astra gpt-5.6-sol gpt-5.6-terra gpt-5.6-luna gpt-5.5 gpt-5.4 gpt-5.4-mini
			gpt-5.3-codex gpt-5-mini mai-code-1.1-flash gemini-4-argon gemini-3.8-flash gemini-3.7-flash grok-4.7 grok-4.6
			grok-4.5 kimi-k3`,
		// GitHub's service is reported to refuse a request that has an effort for Haiku 4.5.
		Unsafe: []string{"*haiku[- ]4-5*"},
	}
}

// githubID returns GitHub's ID for one of Anthropic's model IDs. GitHub puts a dot in the version, as in
// claude-opus-4.8. Any other name is returned unchanged.
func githubID(model resolver.Model) resolver.Model {
	if !host.MatchesModel([]string{"claude-*-[0-9]-[0-9]"}, model) {
		return model
	}
	return model[:len(model)-2] + "." + model[len(model)-1:]
}

func acceptsModel(model resolver.Model) bool {
	return maySend(model) && !host.NamesProvider(model) && !host.IsARN(model)
}

func maySend(model resolver.Model) bool { return !model.IsAlias() && !model.IsInherit() }
