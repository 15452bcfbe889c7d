package inventory

import (
	"gsd-install/internal/decide"
	"gsd-install/internal/hostdef"
)

// Live is how the host's extension stands.
type Live struct {
	// Program is the one that it asks, or "" if live is off.
	Program      string
	ProgramFound bool
	Hindrance    Hindrance
	// IsOld says that an earlier release wrote it.
	IsOld bool
	// Detail is the host's own account of SwitchedOff and AwaitsTrust.
	Detail string
}

// A Hindrance is why the host will not run an extension that is on. The zero value is none.
type Hindrance int

// The hindrances.
const (
	ProgramGone Hindrance = iota + 1
	NotIntact
	SwitchedOff
	AwaitsTrust
)

func (l Live) state() decide.LiveState {
	switch {
	case l.Program == "":
		return decide.LiveOff
	case l.Hindrance != 0:
		return decide.LiveHindered
	}
	return decide.LiveLoads
}

func (s *Snapshot) readLive() Live {
	point := hostdef.PartsOf(s.Host).Live
	if point == nil {
		return Live{}
	}
	extension := s.globalFolder().Extension()
	live := Live{Program: extension.Program, ProgramFound: extension.Program != "" && s.disk.Exists(extension.Program)}
	live.IsOld = extension.IsOld
	switch {
	case live.Program == "":
	case !live.ProgramFound:
		live.Hindrance = ProgramGone
	case !extension.Intact && !extension.IsOld:
		live.Hindrance = NotIntact
	case s.Settings.ExtensionsOff != "":
		live.Hindrance = SwitchedOff
		live.Detail = s.Settings.ExtensionsOff
	case point.AwaitedTrust != nil:
		if live.Detail = point.AwaitedTrust(s.Surroundings, live.Program); live.Detail != "" {
			live.Hindrance = AwaitsTrust
		}
	}
	return live
}

// globalFolder takes one whose manifest is damaged for one without an extension.
func (s *Snapshot) globalFolder() *Folder {
	for _, view := range s.views() {
		if view.folder.Dir == s.Surroundings.GlobalDir {
			return view.folder
		}
	}
	folder, _ := Open(s.disk, Target{Host: s.Host, Dir: s.Surroundings.GlobalDir})
	return folder
}
