package resolver

import "fmt"

// A Source is what decided a value: a key in a file, a flag, or a built-in rule.
type Source struct {
	Key  string
	File string // empty for a flag or a built-in rule
	Line int
	Kind SourceKind
}

// A SourceKind tells the rules that give an effort or a model apart. It is the zero value for every other source.
type SourceKind int

// The kinds.
const (
	AgentOverride SourceKind = iota + 1
	TierDefault
	ConfigDefault
	ConfigCeiling
	OwnEffort // of a template, or of an agent's file
	BuiltInRule
	AgentModel
)

// String gives the key and, if there is one, its file.
func (s Source) String() string {
	if s.File == "" {
		return s.Key
	}
	return s.Key + " in " + s.File
}

// IsBuiltIn says that no flag, config file or template spoke, so that a built-in rule decided.
func (s Source) IsBuiltIn() bool { return s.Kind == BuiltInRule }

// A Sourced value knows what decided it. The zero value is one that nothing set.
type Sourced[T any] struct {
	Value  T
	Source Source
}

// IsSet says that something gave the value.
func (s Sourced[T]) IsSet() bool { return s.Source.Key != "" }

func (s Sourced[T]) or(fallback T) T {
	if s.IsSet() {
		return s.Value
	}
	return fallback
}

func from[T any](value T, key string) Sourced[T] {
	return Sourced[T]{Value: value, Source: Source{Key: key}}
}

// firstSet is the rule of every cascade.
func firstSet[T any](layers ...Sourced[T]) Sourced[T] {
	for _, layer := range layers {
		if layer.IsSet() {
			return layer
		}
	}
	return Sourced[T]{}
}

// warning gives "file:line: key: message".
func (s Source) warning(format string, args ...any) string {
	return fmt.Sprintf("%s:%d: %s: %s", s.File, s.Line, s.Key, fmt.Sprintf(format, args...))
}

func ifGiven[T ~string](value T, source Source) Sourced[T] {
	if value == "" {
		return Sourced[T]{}
	}
	return Sourced[T]{value, source}
}
