package generator

import (
	"gsd-install/generator/internal/entry"
	"gsd-install/generator/internal/inventory"
)

type (
	// A Target is one host's folder.
	Target = inventory.Target
	// Traces are the signs of an install in a target.
	Traces = inventory.Traces
	// An Installed is an agent file that lies in a host's folder.
	Installed = inventory.Installed
	// An Origin is where an agent came from.
	Origin = inventory.Origin
	// An Action is what a plan does about one file.
	Action = entry.Action
)

// The origins. The last two have no file in a host's agents folder.
const (
	OursInstalled = inventory.OursInstalled
	GSDCore       = inventory.GSDCore
	HandWritten   = inventory.HandWritten
	Plugin        = inventory.Plugin
	BuiltIn       = inventory.BuiltIn
)

// Origins gives every origin.
func Origins() []Origin { return inventory.Origins() }

// The actions. Conflict and Keep leave the file alone: the first a wanted one, the second one no longer wanted.
const (
	Create    = entry.Create
	Update    = entry.Update
	Delete    = entry.Delete
	Unchanged = entry.Unchanged
	Conflict  = entry.Conflict
	Keep      = entry.Keep
	Forget    = entry.Forget
)

// ErrMissing is the problem of a file that our manifest lists, and that is gone or empty.
var ErrMissing = inventory.ErrMissing
