package decide

import "gsd-install/resolver"

// A Writer is a kind of command that writes agents' files.
type Writer int

// The writers.
const (
	// Sync is install, add and effort-sync. Commands that only read report what these would write.
	Sync Writer = iota
	// ConfigEdit is a command that changes the config, such as set.
	ConfigEdit
	// Removal is the remove command, which writes an agent again when another template takes the place of its own.
	Removal
	// GSDCoreSync is `effort sync`, which works as gsd-core's command of that name does.
	GSDCoreSync
)

// ConfigForFile returns the part of the config that shapes the agent's file. It is the only place that decides this,
// and implements the table in docs/config.md. The user's personal config shapes no file.
func (d Decider) ConfigForFile(agent AgentFacts) *resolver.Config {
	isGenerated := agent.Ownership == Installed || agent.IsFromGSDCore
	takesProject := d.Writer == GSDCoreSync || d.Writer == Sync && isGenerated
	// Where live beats the files, it applies each project's config at the spawn, so no global file needs to.
	liveCarriesProject := d.Live != LiveOff && d.Host.Live != nil && d.Host.Live.BeatsFiles
	switch {
	case agent.IsLocal && (agent.Ownership == Installed || agent.IsFromGSDCore && d.Writer != GSDCoreSync):
		return d.Config.ProjectOnly()
	case agent.IsLocal, takesProject && !liveCarriesProject:
		return d.Config.Shared()
	}
	return d.Config.HomeOnly()
}

// IsNamed reports whether the config that shapes the agent's file has a level or a model for it by name or by a glob.
func (d Decider) IsNamed(agent AgentFacts) bool {
	return d.ConfigForFile(agent).Names(agent.Spec, d.Host.ID)
}
