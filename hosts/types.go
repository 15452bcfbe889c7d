package hosts

import "gsd-install/internal/hostdef"

// The types that describe a host. They are defined, and documented, where the hosts' own folders can import them.
//
//nolint:revive // each has its comment at its definition
type (
	BuiltIn      = hostdef.BuiltIn
	Call         = hostdef.Call
	Carrier      = hostdef.Carrier
	Channel      = hostdef.Channel
	File         = hostdef.File
	Fit          = hostdef.Fit
	Host         = hostdef.Host
	Launcher     = hostdef.Launcher
	Layout       = hostdef.Layout
	Plugin       = hostdef.Plugin
	Probe        = hostdef.Probe
	ProbeRun     = hostdef.ProbeRun
	Repository   = hostdef.Repository
	Request      = hostdef.Request
	Role         = hostdef.Role
	Settings     = hostdef.Settings
	Setup        = hostdef.Setup
	Spawn        = hostdef.Spawn
	SpawnRequest = hostdef.SpawnRequest
	Surroundings = hostdef.Surroundings
	Text         = hostdef.Text
	ToolCall     = hostdef.ToolCall
)

// The constants that go with those types.
const (
	NoChannel     = hostdef.NoChannel
	InFile        = hostdef.InFile
	InSettings    = hostdef.InSettings
	InRequest     = hostdef.InRequest
	AgentsFolder  = hostdef.AgentsFolder
	ExtensionName = hostdef.ExtensionName
	DummyKey      = hostdef.DummyKey
)

// FindRepository looks upward from dir. readFile gives nil for a file that cannot be read.
func FindRepository(dir string, readFile func(path string) []byte) (Repository, bool) {
	return hostdef.FindRepository(dir, readFile)
}
