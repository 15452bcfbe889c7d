package resolver

import (
	"encoding/json"
	"errors"
	"strings"

	"gsd-install/internal/text"
	"gsd-install/resolver/internal/schema"
)

// A Control is what a config key drives in the end.
type Control int

// The controls.
const (
	DrivesEffort   Control = iota // each host's effort field
	DrivesFastMode                // the fast-mode field, where a host has one
	DrivesPin                     // each host's model field
	DrivesPrompt                  // the end of each installed prompt
	DrivesAnswers                 // no file: the answers to queries, and run's arguments
)

// A Key is one config key. This definition alone feeds the loader, the help,
// the schema and the manual.
type Key struct {
	Path    string // with <placeholders> for the names that users choose
	Values  string
	Default string
	About   string
	Drives  Control

	segments []string
	kind     SourceKind
	schema   *schema.Schema
	// read stores a value, given what stood for each placeholder, and gives it back in its plainest form.
	// It gives nil if it stored nothing.
	read func(into *settings, names []string, value json.RawMessage, source Source) (json.RawMessage, error)
}

func define[T any](
	path string,
	k kind[T],
	drives Control,
	fallback, about string,
	store func(*settings, []string, Sourced[T]),
) Key {
	return Key{
		Path: path, Values: k.values, Default: fallback, About: about, Drives: drives,
		segments: strings.Split(path, "."), schema: k.schema,
		read: func(into *settings, names []string, value json.RawMessage, source Source) (json.RawMessage, error) {
			parsed, err := k.parse(value)
			if _, kept := errors.AsType[keptError](err); err != nil && !kept {
				return nil, err
			}
			store(into, names, Sourced[T]{parsed, source})
			return text.JSON(parsed), err
		},
	}
}

func (k Key) giving(kind SourceKind) Key {
	k.kind = kind
	return k
}

// The keys whose value in force is not simply the strongest file's.
const (
	ceilingKey     = "effort.ceiling"
	depthEffortKey = "effort.governance.depth_effort.<depth>"
)

// Keys gives every config key that gsd-install reads.
func Keys(hosts []Runtime) []Key {
	keys := append(effortKeys(), governanceKeys()...)
	keys = append(keys, fastModeKeys()...)
	keys = append(keys, modelKeys(hosts)...)
	keys = append(keys, policyKeys()...)
	return append(keys, routingKeys()...)
}

func effortKeys() []Key {
	effort := wordKind(Efforts()...)
	return []Key{
		define("effort.agent_overrides.<agent>", effort, DrivesEffort, "",
			"One agent's effort, by name, file name or glob. The longest glob wins.",
			func(s *settings, n []string, v Sourced[Effort]) { s.effort.overrides.set(n[0], v) }).giving(AgentOverride),
		define("effort.routing_tier_defaults.<tier>", effort, DrivesEffort, "light low, standard high, heavy xhigh",
			"The effort of every agent in a tier.",
			func(s *settings, n []string, v Sourced[Effort]) { s.effort.tiers.set(Tier(n[0]), v) }).giving(TierDefault),
		define("effort.default", effort, DrivesEffort, "",
			"The effort of every other agent. It outranks templates and the built-in tiers.",
			func(s *settings, _ []string, v Sourced[Effort]) { s.effort.fallback = v }).giving(ConfigDefault),
		define(
			ceilingKey,
			wordKind(Levels()...),
			DrivesEffort,
			"",
			"Caps every level but that of --effort or of the call that starts an agent. "+
				"The lowest of the files' ceilings holds.",
			func(s *settings, _ []string, v Sourced[Effort]) { s.ceiling = v },
		).giving(ConfigCeiling),
		define("effort.agent_tiers.<agent>", wordKind(Tiers()...), DrivesEffort, "",
			"Puts an agent in a tier, by name, file name or glob.",
			func(s *settings, n []string, v Sourced[Tier]) { s.agentTiers.set(n[0], v) }),
		define("effort.agent_models.<host>.<agent>", modelKind(), DrivesPin, "",
			"One agent's model on one host, by name, file name or glob. It beats model_overrides.",
			func(s *settings, n []string, v Sourced[Model]) { s.modelsOn(Runtime(n[0])).set(n[1], v) }).giving(AgentModel),
		define("effort.skill_overrides.<skill>", effort, DrivesAnswers, "",
			"One skill's or slash command's effort, by name or glob. Only live carries it.",
			func(s *settings, n []string, v Sourced[Effort]) { s.skills.set(n[0], v) }).giving(AgentOverride),
		define("effort.host_levels.<host>", ladderKind(), DrivesEffort, "",
			"Replaces the list of levels that a host accepts.",
			func(s *settings, n []string, v Sourced[Ladder]) { s.hostLevels.set(Runtime(n[0]), v) }),
	}
}

func governanceKeys() []Key {
	return []Key{
		define("effort.governance.enabled", boolKind(), DrivesPrompt, "false",
			"Appends a short statement of the governance contract to each installed prompt.",
			func(s *settings, _ []string, v Sourced[bool]) { s.governance.enabled = v }),
		define(depthEffortKey, wordKind(Levels()...), DrivesAnswers, "lite low, standard high, high_assurance xhigh",
			"The effort of a governed slice at each depth. A deeper slice never gets less.",
			func(s *settings, n []string, v Sourced[Effort]) { s.governance.depthEffort.set(Depth(n[0]), v) }),
		define("effort.governance.max_depth", wordKind(Depths()...), DrivesPrompt, string(HighAssurance),
			"The depth past which a slice does not rise.",
			func(s *settings, _ []string, v Sourced[Depth]) { s.governance.maxDepth = v }),
		define("effort.governance.max_tool_iterations", countKind(), DrivesPrompt, "3",
			"A slice's budget of tool iterations.",
			func(s *settings, _ []string, v Sourced[int]) { s.governance.maxToolIterations = v }),
		define("effort.governance.max_revision_loops", countKind(), DrivesPrompt, "2",
			"A slice's budget of retries.",
			func(s *settings, _ []string, v Sourced[int]) { s.governance.maxRevisionLoops = v }),
	}
}

func fastModeKeys() []Key {
	return []Key{
		define("fast_mode.agent_overrides.<agent>", boolKind(), DrivesFastMode, "",
			"One agent's fast mode, by name, file name or glob.",
			func(s *settings, n []string, v Sourced[bool]) { s.fastMode.overrides.set(n[0], v) }),
		define("fast_mode.routing_tier_defaults.<tier>", boolKind(), DrivesFastMode, "",
			"The fast mode of every agent in a tier.",
			func(s *settings, n []string, v Sourced[bool]) { s.fastMode.tiers.set(Tier(n[0]), v) }),
		define("fast_mode.enabled", boolKind(), DrivesFastMode, "false",
			"The fast mode of every other agent.",
			func(s *settings, _ []string, v Sourced[bool]) { s.fastMode.fallback = v }),
	}
}

func modelKeys(hosts []Runtime) []Key {
	return []Key{
		define("runtime", runtimeKind(append([]Runtime{API}, hosts...)), DrivesAnswers, string(aliasRuntime),
			"The runtime that queries answer for.",
			func(s *settings, _ []string, v Sourced[Runtime]) { s.runtime = v }),
		define("model_overrides.<name>", modelKind(), DrivesPin, "",
			"One agent's model, by name or file name. install writes it on each host that it suits.",
			func(s *settings, n []string, v Sourced[Model]) { s.modelOverrides.set(n[0], v) }),
		define("model_profile_overrides.<runtime>.<model tier>", modelEntryKind(), DrivesPin, "",
			"The model that stands for a model tier on one runtime. install writes it on that host.",
			func(s *settings, n []string, v Sourced[Model]) {
				s.profileOverrides.set(runtimeTier{Runtime(n[0]), Model(n[1])}, v)
			}),
		define("model_profile", keptWordKind("balanced is used", profiles()...), DrivesPin, string(balanced),
			"Chooses the model tier of GSD's agents. It changes no file by itself.",
			func(s *settings, _ []string, v Sourced[profile]) { s.profile = v }),
		define("models.<phase>", wordKind(append(modelTiers(), inheritModel)...), DrivesPin, "",
			"The model tier of GSD's agents in one phase, over the profile. It changes no file by itself.",
			func(s *settings, n []string, v Sourced[Model]) { s.phaseModels.set(phase(n[0]), v) }),
		define("resolve_model_ids", idStyleKind(), DrivesAnswers, "false",
			`Answers with full model ids in place of aliases (true), or with no model ("omit").`,
			func(s *settings, _ []string, v Sourced[idStyle]) { s.idStyle = v }),
	}
}

func policyKeys() []Key {
	const noPreset = "no preset applies"
	return []Key{
		define("model_policy.provider", keptWordKind(noPreset, providers()...), DrivesAnswers, "",
			"Takes models from a provider's presets.",
			func(s *settings, _ []string, v Sourced[provider]) { s.policy.provider = v }),
		define("model_policy.budget", keptWordKind(noPreset, budgets()...), DrivesAnswers, "medium",
			"Which of the provider's presets to take.",
			func(s *settings, _ []string, v Sourced[budget]) { s.policy.budget = v }),
		define("model_policy.<budget>", modelKind(), DrivesAnswers, "",
			"For providers generic and custom: the model for haiku (low), sonnet (medium) or opus (high).",
			func(s *settings, n []string, v Sourced[Model]) { s.policy.byBudget.set(budget(n[0]), v) }),
		define("model_policy.runtime_tiers.<runtime>.<model tier>", modelEntryKind(), DrivesAnswers, "",
			"The policy's model for one runtime and model tier, over the provider's.",
			func(s *settings, n []string, v Sourced[Model]) {
				s.policy.runtimeTiers.set(runtimeTier{Runtime(n[0]), Model(n[1])}, v)
			}),
	}
}

func routingKeys() []Key {
	return []Key{
		define("dynamic_routing.enabled", boolKind(), DrivesAnswers, "false",
			"Lets a failed attempt be retried with more effort, then a bigger model.",
			func(s *settings, _ []string, v Sourced[bool]) { s.routing.enabled = v }),
		define("dynamic_routing.escalate_on_failure", boolKind(), DrivesAnswers, "true",
			"With false, tier_models still applies but nothing rises.",
			func(s *settings, _ []string, v Sourced[bool]) { s.routing.escalateOnFailure = v }),
		define("dynamic_routing.max_escalations", countKind(), DrivesAnswers, "1",
			"The most steps that retries may rise, and so the most retries of run.",
			func(s *settings, _ []string, v Sourced[int]) { s.routing.maxEscalations = v }),
		define("dynamic_routing.tier_models.<tier>", modelKind(), DrivesAnswers, "",
			"The model of an attempt in each routing tier.",
			func(s *settings, n []string, v Sourced[Model]) { s.routing.tierModels.set(Tier(n[0]), v) }),
		define("dynamic_routing.provider_escalation", modelListKind(), DrivesAnswers, "",
			"The models to move through after quota-exceeded failures.",
			func(s *settings, _ []string, v Sourced[[]Model]) { s.routing.providers = v }),
	}
}

// Choices gives the names that can stand for a segment of a key's path: itself
// if it is no placeholder, and nil if users choose the name freely.
func Choices(segment string, hosts []Runtime) []string {
	switch segment {
	case "<agent>", "<name>", "<skill>", "<runtime>":
		return nil
	case "<tier>":
		return Strings(Tiers())
	case "<host>":
		return append(Strings(hosts), string(API))
	case "<depth>":
		return Strings(Depths())
	case "<model tier>":
		return Strings(modelTiers())
	case "<phase>":
		return Strings(phases())
	case "<budget>":
		return Strings(budgets())
	}
	return []string{segment}
}
