package host

import "gsd-install/resolver"

// Settings are what a host's own settings files and environment variables mean for agents. Host.ReadSettings fills
// them in. The methods work only on a value that [Host.Settings] returned.
type Settings struct {
	// Warnings describe the settings that override the effort of agents in general.
	Warnings []string
	// Distrust is the reason why the host loads none of the project's agents, or "" if it does load them.
	Distrust string
	// AgentDistrust returns the reason why the host will not load one of a project's agents until the user approves it,
	// or "" if it needs no approval. It may be nil.
	AgentDistrust func(name, path string) string
	// ExtensionsOff is the reason why the host loads no extensions, or "" if it does load them.
	ExtensionsOff string

	// Layers lists the places that the host takes agents from, the strongest first.
	Layers []Layer
	// Plugins lists the plugins that are installed and enabled.
	Plugins []Plugin
	// Disabled maps the name of each agent that is turned off to the setting that turns it off.
	Disabled map[string]resolver.Source
	// Skills returns the skills and commands. Of two with the same name, the one that the host uses comes first.
	// It is nil if the host's skills have no effort.
	Skills func() []Skill

	// Rules apply the settings that override an agent's model or effort. They must not be nil.
	Rules Rules
	// Fallback returns what an agent with no effort runs at. If it is nil, such an agent follows the session.
	Fallback func(spawn Spawn) Fallback
	// NewSession returns the level that a new session on the model starts at, which is empty if it is not known. An empty
	// model is the one that the settings choose, and args are the user's own arguments for the host. It may be nil.
	NewSession func(model resolver.Model, args []string) resolver.Sourced[resolver.Effort]
	// BlocksModel returns the setting that keeps a spawn off the model that it names, if there is one. If it is nil, any
	// setting by which Rules.Model changes the model counts. So a host needs it if Rules.Model also expands aliases.
	BlocksModel func(spawn Spawn) resolver.Source

	// AdjustModels changes a copy of Host.Models to what holds for one model on this machine, going by the provider and
	// by the host's own list of models. An empty model is the session's. It may be nil.
	AdjustModels func(models *Models, model resolver.Model)
	// Unpredictable implements WhyUnpredictable. It is nil for a host on which the model is always known.
	Unpredictable func(spawn Spawn) string
	// OwnNames has the model that each name of the user's own stands for, such as the address of a profile.
	OwnNames map[resolver.Model]resolver.Model
	// Gateway is the setting that sends the host's requests to a server other than its vendor's, if there is one.
	Gateway resolver.Source
	// PaysByUse is the setting that chooses a provider with no plan, and so no quota, if there is one.
	PaysByUse resolver.Source
	// Unprovable is why verify cannot show what the host sends in this setup, or "" if it can.
	Unprovable string

	host *Host
}

// A Spawn is an agent that the host is about to start.
type Spawn struct {
	Name string
	// Local reports whether the agent belongs to a project.
	Local bool
	// BuiltIn reports whether the agent is part of the host.
	BuiltIn bool
	// Model and Effort are what the agent asks for. Each is empty if it asks for none.
	Model  resolver.Model
	Effort resolver.Effort
	// CallersModel is the model that the spawning call names, if it names one.
	CallersModel resolver.Model
	// SessionModel is the model that the session runs on, if the host has told us.
	SessionModel resolver.Model
	// Option is the File.Option of the agent's file.
	Option resolver.Effort
	// IsSkill reports whether this is a skill, either inline or forked into an agent.
	IsSkill bool
	// IsInline reports whether this is a skill that runs in its caller's turn. Settings for subagents do not affect it.
	IsInline bool
	// Live reports whether Effort comes from our extension, and not from the agent's file.
	Live bool
}

// Rules describe how a host's settings override a spawn. Each method returns the value to use and the setting that
// imposes it, or the zero value if no setting does.
type Rules interface {
	Model(spawn Spawn) resolver.Sourced[resolver.Model]
	Effort(spawn Spawn) resolver.Sourced[resolver.Effort]
}

// NoRules are the [Rules] of a host whose settings override nothing.
type NoRules struct{}

// Model returns the zero value, which leaves the spawn's model alone.
func (NoRules) Model(Spawn) (unset resolver.Sourced[resolver.Model]) { return unset }

// Effort returns the zero value, which leaves the spawn's effort alone.
func (NoRules) Effort(Spawn) (unset resolver.Sourced[resolver.Effort]) { return unset }

// Settings reads the host's settings. A file that the host itself could not read is ignored.
func (h *Host) Settings(s Surroundings) Settings {
	settings := Settings{Rules: NoRules{}}
	if h.ReadSettings != nil {
		settings = h.ReadSettings(s)
	}
	settings.host = h
	return settings
}

// HostFor returns the host as it treats the model on this machine. Agents' files are written by the plain Host instead,
// so that they are the same on every machine.
func (s Settings) HostFor(model resolver.Model) *Host {
	if s.AdjustModels == nil {
		return s.host
	}
	adjusted := *s.host
	s.AdjustModels(&adjusted.Models, model)
	return &adjusted
}

// OverrideWarnings returns a warning for each of the user's settings that keeps an installed effort from taking effect.
func (h *Host) OverrideWarnings(s Surroundings) []string {
	settings := h.Settings(s)
	if s.Local && settings.Distrust != "" {
		return append(settings.Warnings, settings.Distrust)
	}
	return settings.Warnings
}

// Model returns the model that a spawn will run on, or "" if that is the session's model and is not known.
func (s Settings) Model(spawn Spawn) resolver.Model {
	if chosen := s.Rules.Model(spawn); chosen.IsSet() {
		return chosen.Value
	}
	if spawn.Model.IsInherit() {
		return ""
	}
	return spawn.Model
}

// ModelBlockedBy returns the setting that keeps a spawn from running on the model that it names, if there is one.
func (s Settings) ModelBlockedBy(spawn Spawn) resolver.Source {
	if s.BlocksModel != nil {
		return s.BlocksModel(spawn)
	}
	if chosen := s.Rules.Model(spawn); chosen.Value != spawn.Model {
		return chosen.Source
	}
	return resolver.Source{}
}

// ForcesEffort reports whether the user's settings give the spawn a fixed level, whatever it asks for. A cap does not
// count. Our extension leaves such a spawn alone.
func (s Settings) ForcesEffort(spawn Spawn) bool {
	// No cap can lower the lowest level, so a rule that still applies must be a fixed level.
	spawn.Effort = resolver.Minimal
	return s.Rules.Effort(spawn).IsSet()
}

// WhyUnpredictable returns why nobody can tell from here which model the spawn runs on, or "" if that is known.
func (s Settings) WhyUnpredictable(spawn Spawn) string {
	if s.Unpredictable == nil {
		return ""
	}
	return s.Unpredictable(spawn)
}

// SessionLevel returns the level that a new session on the model starts at, and the setting that chooses it, if any.
// The level is empty if it is not known. Its source is a flag if the arguments bring settings of their own.
func (s Settings) SessionLevel(model resolver.Model, args ...string) resolver.Sourced[resolver.Effort] {
	if s.NewSession == nil {
		return resolver.Sourced[resolver.Effort]{}
	}
	return s.NewSession(model, args)
}
