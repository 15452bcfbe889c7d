package hostdef

import "cmp"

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
