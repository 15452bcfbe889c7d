package resolver

import "fmt"

// A Source is what decided a value: a key in a file, a flag, or a built-in rule.
type Source struct {
	Kind SourceKind
	// Key is the name of a key, a flag or a variable. It is empty for a source that its Kind alone describes.
	Key string
	// File and Line are empty unless Key is in a file.
	File string
	Line int
	// Tier is the routing tier that a TierDefault or a BuiltInRule applies to, if any.
	Tier Tier
	// RaisedFrom is the level that the source named, if failed attempts have raised the level since. RaisedByRouting
	// reports whether dynamic_routing allowed that, and not a retry that the user asked for.
	RaisedFrom      Effort
	RaisedByRouting bool
}

// A SourceKind classifies a Source. The zero value is any other key or variable.
type SourceKind uint8

// The kinds of source.
const (
	// AgentOverride is a key under effort.agent_overrides or effort.skill_overrides.
	AgentOverride SourceKind = iota + 1
	// TierDefault is a key under effort.routing_tier_defaults.
	TierDefault
	// ConfigDefault is effort.default.
	ConfigDefault
	// ConfigCeiling is effort.ceiling.
	ConfigCeiling
	// AgentModel is a key under effort.agent_models.
	AgentModel
	// OwnEffort is the effort in a template, or in an agent's own file.
	OwnEffort
	// BuiltInRule is a default that is built into this program.
	BuiltInRule
	// Catalog is gsd-core's list of its agents and models.
	Catalog
	// Flag is a value from the command line. It is final, so the ceiling does not lower it.
	Flag
	// ModelDefault is the effort that a model uses when it is given none.
	ModelDefault
	// ForkParent is the session that a fork copies its model from.
	ForkParent
)

// IsSet reports whether the source names anything.
func (s Source) IsSet() bool { return s.Key != "" || s.Kind != 0 }

// IsBuiltIn reports whether a built-in rule decided, because no flag, config file or template did.
func (s Source) IsBuiltIn() bool { return s.Kind == BuiltInRule }

// String returns the source's name, and its file if it has one.
func (s Source) String() string {
	if s.File == "" {
		return s.Name()
	}
	return s.Name() + " in " + s.File
}

// Name returns the source as people read it, without its file.
func (s Source) Name() string {
	if s.RaisedFrom != "" {
		return s.nameOfRaise()
	}
	switch {
	case s.Kind == BuiltInRule && s.Tier != "":
		return builtInTier + " " + string(s.Tier)
	case s.Kind == BuiltInRule:
		return builtInDefault
	case s.Kind == Catalog:
		return "the catalog"
	case s.Kind == ModelDefault:
		return "the model's default"
	case s.Kind == ForkParent:
		return "a fork's tie to its parent's model"
	}
	return s.Key
}

func (s Source) nameOfRaise() string {
	cause := "a retry"
	if s.RaisedByRouting {
		cause = "dynamic_routing"
	}
	base := s
	base.RaisedFrom = ""
	return fmt.Sprintf("%s, raising %s from %s", cause, s.RaisedFrom, base.Name())
}

// A Sourced is a value together with the source that decided it. The zero value is unset.
type Sourced[T any] struct {
	Value  T
	Source Source
}

// IsSet reports whether some source has set the value.
func (s Sourced[T]) IsSet() bool { return s.Source.IsSet() }

// or returns the value, or fallback if it is unset.
func (s Sourced[T]) or(fallback T) T {
	if s.IsSet() {
		return s.Value
	}
	return fallback
}

// FromFlag returns a value that the named flag has set.
func FromFlag[T any](value T, flag string) Sourced[T] {
	return Sourced[T]{Value: value, Source: Source{Kind: Flag, Key: flag}}
}

func builtIn[T any](value T) Sourced[T] {
	return Sourced[T]{Value: value, Source: Source{Kind: BuiltInRule}}
}

// firstSet returns the first of the layers that is set. Every cascade is resolved in this way.
func firstSet[T any](layers ...Sourced[T]) Sourced[T] {
	for _, layer := range layers {
		if layer.IsSet() {
			return layer
		}
	}
	return Sourced[T]{}
}

// warning formats a message as "file:line: key: message".
func (s Source) warning(format string, args ...any) string {
	return fmt.Sprintf("%s:%d: %s: %s", s.File, s.Line, s.Key, fmt.Sprintf(format, args...))
}

// ifNotEmpty returns the value with its source. The result is unset if the value is empty.
func ifNotEmpty[T ~string](value T, source Source) Sourced[T] {
	if value == "" {
		return Sourced[T]{}
	}
	return Sourced[T]{value, source}
}
