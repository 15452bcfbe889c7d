package resolver

import (
	"encoding/json"
	"strings"

	"gsd-install/internal/text"
	"gsd-install/resolver/internal/schema"
)

// A Control is what a config key ultimately affects.
type Control int

// The controls.
const (
	DrivesEffort   Control = iota // each host's effort field
	DrivesFastMode                // the fast-mode field, where a host has one
	DrivesPin                     // each host's model field
	DrivesPrompt                  // the end of each installed prompt
	DrivesSaver                   // no file: live's answers while the quota is low. A project cannot set it
	DrivesAnswers                 // no file: the answers to queries, and run's arguments
)

// A Key is the definition of one config key. The loader, the help, the schema and the manual are all made from these
// definitions.
type Key struct {
	Path    string // with <placeholders> for the names that users choose
	Values  string // describes the valid values
	Default string // as the help shows it
	About   string
	Drives  Control

	segments   []string // Path, split at its dots
	sourceKind SourceKind
	schema     *schema.Schema
	// read parses a value and stores it, given the name for each placeholder of Path. It returns the value in its
	// canonical form, or nil if it stored nothing. A value can be stored and still have an error, which is then a
	// valueWarning.
	read func(into *settings, names []string, value json.RawMessage, source Source) (json.RawMessage, error)
}

// define returns the definition of a key. store puts a parsed value in its place in the settings.
func define[T any](
	path string,
	typ valueType[T],
	drives Control,
	fallback, about string,
	store func(*settings, []string, Sourced[T]),
) Key {
	return Key{
		Path: path, Values: typ.values, Default: fallback, About: about, Drives: drives,
		segments: strings.Split(path, "."), schema: typ.schema,
		read: func(into *settings, names []string, value json.RawMessage, source Source) (json.RawMessage, error) {
			parsed, err := typ.parse(value)
			if err != nil && !isValueWarning(err) {
				return nil, err
			}
			store(into, names, Sourced[T]{parsed, source})
			return text.JSON(parsed), err
		},
	}
}

func (k Key) withSourceKind(kind SourceKind) Key {
	k.sourceKind = kind
	return k
}

// These keys are special, because the value in force is not always the one in the strongest file.
const (
	ceilingKey     = "effort.ceiling"
	depthEffortKey = "effort.governance.depth_effort.<depth>"
)

// Keys returns every config key that gsd-install reads.
func Keys(hosts []Runtime) []Key {
	keys := append(effortKeys(), saverKeys()...)
	keys = append(keys, governanceKeys()...)
	keys = append(keys, fastModeKeys()...)
	keys = append(keys, modelKeys(hosts)...)
	keys = append(keys, policyKeys()...)
	return append(keys, routingKeys()...)
}

func effortKeys() []Key {
	effort := enumType(Efforts()...)
	return []Key{
		define("effort.agent_overrides.<agent>", effort, DrivesEffort, "",
			"One agent's effort, by name, file name or glob. The longest glob wins.",
			func(s *settings, n []string, v Sourced[Effort]) { s.effort.overrides.set(n[0], v) }).withSourceKind(AgentOverride),
		define("effort.routing_tier_defaults.<tier>", effort, DrivesEffort, "light low, standard high, heavy xhigh",
			"The effort of every agent in a tier.",
			func(s *settings, n []string, v Sourced[Effort]) { s.effort.tiers.set(Tier(n[0]), v) }).withSourceKind(TierDefault),
		define("effort.default", effort, DrivesEffort, "",
			"The effort of every other agent. It outranks templates and the built-in tiers.",
			func(s *settings, _ []string, v Sourced[Effort]) { s.effort.fallback = v }).withSourceKind(ConfigDefault),
		define(
			ceilingKey,
			enumType(Levels()...),
			DrivesEffort,
			"",
			"Caps every level but that of --effort or of the call that starts an agent. "+
				"The lowest of the files' ceilings holds.",
			func(s *settings, _ []string, v Sourced[Effort]) { s.ceiling = v },
		).withSourceKind(ConfigCeiling),
		define("effort.agent_tiers.<agent>", enumType(Tiers()...), DrivesEffort, "",
			"Puts an agent in a tier, by name, file name or glob.",
			func(s *settings, n []string, v Sourced[Tier]) { s.agentTiers.set(n[0], v) }),
		define(
			"effort.agent_models.<host>.<agent>",
			modelType(),
			DrivesPin,
			"",
			"One agent's model on one host, by name, file name or glob. It beats model_overrides.",
			func(s *settings, n []string, v Sourced[Model]) { s.modelsOn(Runtime(n[0])).set(n[1], v) },
		).withSourceKind(AgentModel),
		define("effort.skill_overrides.<skill>", effort, DrivesAnswers, "",
			"One skill's or slash command's effort, by name or glob. It needs live.",
			func(s *settings, n []string, v Sourced[Effort]) { s.skills.set(n[0], v) }).withSourceKind(AgentOverride),
		define("effort.host_levels.<host>", ladderType(), DrivesEffort, "",
			"Replaces the list of levels that a host accepts.",
			func(s *settings, n []string, v Sourced[Ladder]) { s.hostLevels.set(Runtime(n[0]), v) }),
	}
}

func governanceKeys() []Key {
	return []Key{
		define("effort.governance.enabled", boolType(), DrivesPrompt, "false",
			"Appends a short statement of the governance contract to each installed prompt.",
			func(s *settings, _ []string, v Sourced[bool]) { s.governance.enabled = v }),
		define(depthEffortKey, enumType(Levels()...), DrivesAnswers, "lite low, standard high, high_assurance xhigh",
			"The effort of a governed slice at each depth. A deeper slice never gets less.",
			func(s *settings, n []string, v Sourced[Effort]) { s.governance.depthEffort.set(Depth(n[0]), v) }),
		define("effort.governance.max_depth", enumType(Depths()...), DrivesPrompt, string(HighAssurance),
			"The depth past which a slice does not rise.",
			func(s *settings, _ []string, v Sourced[Depth]) { s.governance.maxDepth = v }),
		define("effort.governance.max_tool_iterations", countType(), DrivesPrompt, "3",
			"A slice's budget of tool iterations.",
			func(s *settings, _ []string, v Sourced[int]) { s.governance.maxToolIterations = v }),
		define("effort.governance.max_revision_loops", countType(), DrivesPrompt, "2",
			"A slice's budget of retries.",
			func(s *settings, _ []string, v Sourced[int]) { s.governance.maxRevisionLoops = v }),
	}
}

func fastModeKeys() []Key {
	return []Key{
		define("fast_mode.agent_overrides.<agent>", boolType(), DrivesFastMode, "",
			"One agent's fast mode, by name, file name or glob.",
			func(s *settings, n []string, v Sourced[bool]) { s.fastMode.overrides.set(n[0], v) }),
		define("fast_mode.routing_tier_defaults.<tier>", boolType(), DrivesFastMode, "",
			"The fast mode of every agent in a tier.",
			func(s *settings, n []string, v Sourced[bool]) { s.fastMode.tiers.set(Tier(n[0]), v) }),
		define("fast_mode.enabled", boolType(), DrivesFastMode, "false",
			"The fast mode of every other agent.",
			func(s *settings, _ []string, v Sourced[bool]) { s.fastMode.fallback = v }),
	}
}

func modelKeys(hosts []Runtime) []Key {
	return []Key{
		define("runtime", runtimeType(append([]Runtime{API}, hosts...)), DrivesAnswers, string(aliasRuntime),
			"The runtime that queries answer for.",
			func(s *settings, _ []string, v Sourced[Runtime]) { s.runtime = v }),
		define("model_overrides.<name>", modelType(), DrivesPin, "",
			"One agent's model, by name or file name. install writes it on each host that it suits.",
			func(s *settings, n []string, v Sourced[Model]) { s.modelOverrides.set(n[0], v) }),
		define("model_profile_overrides.<runtime>.<model tier>", modelEntryType(), DrivesPin, "",
			"The model that stands for a model tier on one runtime. install writes it on that host.",
			func(s *settings, n []string, v Sourced[Model]) {
				s.profileOverrides.set(runtimeTier{Runtime(n[0]), Model(n[1])}, v)
			}),
		define("model_profile", lenientEnumType("balanced is used", profiles()...), DrivesPin, string(balanced),
			"Chooses the model tier of GSD's agents. It changes no file by itself.",
			func(s *settings, _ []string, v Sourced[profile]) { s.profile = v }),
		define("models.<phase>", enumType(append(modelTiers(), inheritModel)...), DrivesPin, "",
			"The model tier of GSD's agents in one phase, over the profile. It changes no file by itself.",
			func(s *settings, n []string, v Sourced[Model]) { s.phaseModels.set(phase(n[0]), v) }),
		define("resolve_model_ids", idStyleType(), DrivesAnswers, "false",
			`Answers with full model ids in place of aliases (true), or with no model ("omit").`,
			func(s *settings, _ []string, v Sourced[idStyle]) { s.idStyle = v }),
	}
}

func policyKeys() []Key {
	const noPreset = "no preset applies"
	return []Key{
		define("model_policy.provider", lenientEnumType(noPreset, providers()...), DrivesAnswers, "",
			"Takes models from a provider's presets.",
			func(s *settings, _ []string, v Sourced[provider]) { s.policy.provider = v }),
		define("model_policy.budget", lenientEnumType(noPreset, budgets()...), DrivesAnswers, "medium",
			"Which of the provider's presets to take.",
			func(s *settings, _ []string, v Sourced[budget]) { s.policy.budget = v }),
		define("model_policy.<budget>", modelType(), DrivesAnswers, "",
			"For providers generic and custom: the model for haiku (low), sonnet (medium) or opus (high).",
			func(s *settings, n []string, v Sourced[Model]) { s.policy.byBudget.set(budget(n[0]), v) }),
		define("model_policy.runtime_tiers.<runtime>.<model tier>", modelEntryType(), DrivesAnswers, "",
			"The policy's model for one runtime and model tier, over the provider's.",
			func(s *settings, n []string, v Sourced[Model]) {
				s.policy.runtimeTiers.set(runtimeTier{Runtime(n[0]), Model(n[1])}, v)
			}),
	}
}

func routingKeys() []Key {
	return []Key{
		define("dynamic_routing.enabled", boolType(), DrivesAnswers, "false",
			"Lets a failed attempt be retried with more effort, then a bigger model.",
			func(s *settings, _ []string, v Sourced[bool]) { s.routing.enabled = v }),
		define("dynamic_routing.escalate_on_failure", boolType(), DrivesAnswers, "true",
			"With false, tier_models still applies but nothing rises.",
			func(s *settings, _ []string, v Sourced[bool]) { s.routing.escalateOnFailure = v }),
		define("dynamic_routing.max_escalations", countType(), DrivesAnswers, "1",
			"The most steps that retries may rise, and so the most retries of run.",
			func(s *settings, _ []string, v Sourced[int]) { s.routing.maxEscalations = v }),
		define("dynamic_routing.tier_models.<tier>", modelType(), DrivesAnswers, "",
			"The model of an attempt in each routing tier.",
			func(s *settings, n []string, v Sourced[Model]) { s.routing.tierModels.set(Tier(n[0]), v) }),
		define("dynamic_routing.provider_escalation", modelListType(), DrivesAnswers, "",
			"The models to move through after quota-exceeded failures.",
			func(s *settings, _ []string, v Sourced[[]Model]) { s.routing.providers = v }),
	}
}

// Choices returns the names that are valid for a segment of a key's path. A segment that is not a placeholder has only
// its own name. It returns nil if users may choose any name.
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
