package inventory

import (
	"gsd-install/generator/decide"
)

// Live is how the host's extension stands.
type Live struct {
	// Program is the one that it asks, or "" if live is off.
	Program      string
	ProgramFound bool
	BlockedBy    LiveBlocker
	// IsOld says that an earlier release wrote it.
	IsOld bool
	// Detail is the host's own account of SwitchedOff and AwaitsTrust.
	Detail string
}

// A LiveBlocker is why the host will not run an extension that is on. The zero value is none.
type LiveBlocker int

// The reasons.
const (
	ProgramGone LiveBlocker = iota + 1
	NotIntact
	SwitchedOff
	AwaitsTrust
)

func (l Live) state() decide.LiveState {
	switch {
	case l.Program == "":
		return decide.LiveOff
	case l.BlockedBy != 0:
		return decide.LiveBlocked
	}
	return decide.LiveLoads
}

func (s *Snapshot) readLive() Live {
	point := s.Host.Live
	if point == nil {
		return Live{}
	}
	extension := s.globalFolder().Extension()
	live := Live{Program: extension.Program, ProgramFound: extension.Program != "" && s.disk.Exists(extension.Program)}
	live.IsOld = extension.IsOld
	switch {
	case live.Program == "":
	case !live.ProgramFound:
		live.BlockedBy = ProgramGone
	case !extension.Intact && !extension.IsOld:
		live.BlockedBy = NotIntact
	case s.Settings.ExtensionsOff != "":
		live.BlockedBy = SwitchedOff
		live.Detail = s.Settings.ExtensionsOff
	case point.AwaitedTrust != nil:
		if live.Detail = point.AwaitedTrust(s.Surroundings, live.Program); live.Detail != "" {
			live.BlockedBy = AwaitsTrust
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
