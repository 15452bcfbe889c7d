package cli

import (
	"strings"

	"gsd-install/cmd/gsd-install/internal/workspace"
)

// locate returns the workspace, without loading its config. From then on, the workspace's warnings are printed before
// any other output. For a command that writes, locate also begins a step in the undo history.
func (a *app) locate(flags *locationFlags) (*workspace.Workspace, error) {
	ws, err := flags.locate(a.Environment)
	if err != nil {
		return nil, err
	}
	a.takeWarnings = ws.TakeWarnings
	ws.OnAlert = a.flushWarnings
	if flags.writes != nil {
		a.endStep, err = ws.BeginStep(a.args, a.now(), *flags.writes)
	}
	return ws, err
}

// open returns the workspace with its config loaded. A broken config file is an error.
func (a *app) open(flags *locationFlags) (*workspace.Workspace, error) {
	ws, err := a.locate(flags)
	if err != nil {
		return nil, err
	}
	return ws, ws.LoadConfig()
}

// openLeniently is like open, but warns about a broken config file and goes on without it. It is for the commands that
// must always give an answer.
func (a *app) openLeniently(flags *locationFlags) (*workspace.Workspace, error) {
	ws, err := a.locate(flags)
	if err != nil {
		return nil, err
	}
	if err := ws.LoadConfig(); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			a.warn(line + " (going on without this file)")
		}
	}
	return ws, nil
}
