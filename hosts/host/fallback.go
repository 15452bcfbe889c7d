package host

import "gsd-install/resolver"

// A Fallback describes what an agent runs at when it has no effort of its own.
type Fallback struct {
	// Level is the level, if it can be predicted.
	Level resolver.Effort
	// Follows names what decides the level when Level is empty.
	Follows Follows
	// Source is where Level comes from.
	Source resolver.Source
	// IsSetting reports whether that source is a setting that the user made for all subagents.
	IsSetting bool
}

// Follows names what decides an agent's level, when the level itself cannot be predicted.
type Follows string

// What an agent can follow.
const (
	TheSession    Follows = "session"       // the session's current level
	ModelsDefault Follows = "model_default" // the default level of the agent's model
	Nothing       Follows = "nothing"       // the model takes no effort
	Unknown       Follows = "unknown"       // the host's treatment of the model or its provider is not known
)

// DefaultOfModel returns the Fallback of an agent that runs at its model's default level. Pass "" if that level is
// not known.
func DefaultOfModel(level resolver.Effort) Fallback {
	return Fallback{Level: level, Follows: ModelsDefault, Source: resolver.Source{Kind: resolver.ModelDefault}}
}
