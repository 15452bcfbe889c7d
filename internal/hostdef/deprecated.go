package hostdef

import (
	"cmp"

	"gsd-install/resolver"
)

func (h *Host) fillDeprecated() {
	h.Param = h.Carrier.Param
	h.Propagation = h.Carrier.Propagation
	h.FastKey, _ = h.FastModeKey()
	if h.HasFiles() {
		h.EffortKey = h.Carrier.Key
	}
	if launcher, ok := h.Launcher(); ok {
		h.Launch = launcher.Command
		h.OverrideVar = cmp.Or(launcher.OverridingVars()...)
	}
}

// Setup resolves an agent for the host, as if its file were written from a template under the whole of the config.
func (h *Host) Setup(config *resolver.Config, agent resolver.Agent) Setup {
	s := Equip(h, config, agent)
	s.Effort = h.Fit(config, config.Effort(agent).Value, s.Model)
	return s
}
