package inventory

import (
	"gsd-install/generator/decide"
)

// Live describes whether the host's extension is installed, and whether the host will run it.
type Live struct {
	// Program is the path of the program that the extension calls, or "" if live is off.
	Program      string
	ProgramFound bool
	BlockedBy    LiveBlocker
	// IsOld and Lags are as in Extension.
	IsOld, Lags bool
	// Detail is the host's explanation, if BlockedBy is SwitchedOff or AwaitsTrust.
	Detail string
}

// A LiveBlocker is why the host will not run an extension that is installed. The zero value means that it will.
type LiveBlocker int

// The reasons why an extension does not run.
const (
	ProgramGone LiveBlocker = iota + 1 // the program that it calls does not exist
	NotIntact                          // one of its parts was edited or removed
	SwitchedOff                        // the host's settings turn extensions off
	AwaitsTrust                        // the user has not yet told the host to trust it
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
	if s.Host.Live == nil {
		return Live{}
	}
	extension := s.globalFolder().Extension()
	if extension.Program == "" {
		return Live{}
	}
	live := Live{Program: extension.Program, ProgramFound: s.disk.Exists(extension.Program)}
	live.IsOld = extension.IsOld
	live.Lags = extension.Lags
	switch {
	case !live.ProgramFound:
		live.BlockedBy = ProgramGone
	case !extension.Intact && !extension.IsOld:
		live.BlockedBy = NotIntact
	case s.Settings.ExtensionsOff != "":
		live.BlockedBy = SwitchedOff
		live.Detail = s.Settings.ExtensionsOff
	case s.Host.Live.AwaitedTrust != nil:
		live.Detail = s.Host.Live.AwaitedTrust(s.Surroundings, live.Program)
		if live.Detail != "" {
			live.BlockedBy = AwaitsTrust
		}
	}
	return live
}

// globalFolder returns the host's global folder. If its manifest is damaged, it appears to have no extension.
func (s *Snapshot) globalFolder() *Folder {
	for _, listing := range s.listings() {
		if listing.folder.Dir == s.Surroundings.GlobalDir {
			return listing.folder
		}
	}
	folder, _ := Open(s.disk, Target{Host: s.Host, Dir: s.Surroundings.GlobalDir, Home: s.Surroundings.Home})
	return folder
}
