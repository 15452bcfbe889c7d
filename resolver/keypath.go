package resolver

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gsd-install/internal/text"
)

// A KeyPath is one config key with its placeholders filled in, such as effort.agent_overrides.reviewer.
type KeyPath struct {
	// Names are the nested keys that lead to the value.
	Names []string

	key    Key
	filled []string // what stands for each placeholder
}

// ParseKeyPath reads a dotted key. An agent's name, which is always last, may hold dots itself.
func ParseKeyPath(text string, hosts []Runtime) (KeyPath, error) {
	r := reader{hosts: hosts}
	at := position{keys: Keys(hosts)}
	for rest := strings.TrimSpace(text); ; {
		name, after, hasMore := strings.Cut(rest, ".")
		if isAgentSegment(at.keys[0].segments[len(at.path)]) {
			name, hasMore = agentKeyName(rest), false
		}
		next := r.step(at, name)
		if len(next.keys) == 0 || name == "" {
			valid := r.keysAt(at)
			return KeyPath{}, fmt.Errorf("%s: %q is no key here; the keys are %s%s",
				text, name, strings.Join(valid, ", "), Suggest(name, valid))
		}
		isValue := len(next.keys[0].segments) == len(next.path)
		switch {
		case isValue && hasMore:
			return KeyPath{}, fmt.Errorf("%s: %s holds a value, and no keys", text, strings.Join(next.path, "."))
		case isValue:
			return newKeyPath(next), nil
		case !hasMore:
			return KeyPath{}, fmt.Errorf("%s: holds keys; add one of %s", text, strings.Join(r.keysAt(next), ", "))
		}
		at, rest = next, after
	}
}

func newKeyPath(at position) KeyPath {
	path := KeyPath{key: at.keys[0], filled: at.names}
	fillings := at.names
	for _, segment := range path.key.segments {
		if isPlaceholder(segment) {
			segment, fillings = fillings[0], fillings[1:]
		}
		path.Names = append(path.Names, segment)
	}
	return path
}

func isPlaceholder(segment string) bool { return segment[0] == '<' }

// isAgentSegment holds for a skill's name too, which is spelled and matched alike.
func isAgentSegment(segment string) bool {
	return segment == "<agent>" || segment == "<name>" || segment == skillSegment
}

const skillSegment = "<skill>"

func (p KeyPath) String() string { return strings.Join(p.Names, ".") }

// Agent gives the name or glob that the key is about, if it is about agents.
func (p KeyPath) Agent() (string, bool) {
	last := len(p.Names) - 1
	return p.Names[last], isAgentSegment(p.key.segments[last]) && p.key.segments[last] != skillSegment
}

// Skill gives the name or glob that the key is about, if it is about skills.
func (p KeyPath) Skill() (string, bool) {
	last := len(p.Names) - 1
	return p.Names[last], p.key.segments[last] == skillSegment
}

// ModelsHost gives the host of a key of effort.agent_models.
func (p KeyPath) ModelsHost() (Runtime, bool) {
	if p.key.kind != AgentModel {
		return "", false
	}
	return Runtime(p.filled[0]), true
}

// Drives says what the key controls.
func (p KeyPath) Drives() Control { return p.key.Drives }

// IsSpelled says that the loader reads a file's key, at this depth, as the path's own.
func (p KeyPath) IsSpelled(depth int, written string) bool {
	switch segment := p.key.segments[depth]; {
	case isAgentSegment(segment):
		return agentKeyName(written) == p.Names[depth]
	case isPlaceholder(segment):
		return fold(written) == p.Names[depth]
	}
	return written == p.Names[depth]
}

// Encode checks a value as a user types it, and gives it as JSON. A list may be joined by commas.
func (p KeyPath) Encode(typed string) (json.RawMessage, error) {
	typed = strings.TrimSpace(typed)
	var value json.RawMessage
	switch {
	case p.key.schema.Type == "array" && !strings.HasPrefix(typed, "["):
		value = text.JSON(strings.Split(typed, ","))
	case json.Valid([]byte(typed)):
		value = json.RawMessage(typed)
	case slices.Contains([]string{"true", "false"}, fold(typed)):
		value = json.RawMessage(fold(typed))
	default:
		value = text.JSON(typed)
	}
	normal, err := p.key.read(&settings{}, p.filled, value, Source{})
	if kept, isKept := errors.AsType[keptError](err); isKept {
		err = kept.error
	}
	if errors.Is(err, errIdleEffort) {
		return value, nil // the loader warns of it
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p, err)
	}
	return normal, nil
}

// Value gives the key's value in force, as JSON. It is unset if no file has the key and the key has no default.
func (c *Config) Value(path KeyPath) Sourced[json.RawMessage] {
	if ceiling := c.Ceiling(); path.key.Path == ceilingKey && ceiling.IsSet() {
		return Sourced[json.RawMessage]{text.JSON(ceiling.Value), ceiling.Source}
	}
	id := valueID(path.key, path.filled)
	if stored := firstSet(c.personal.values[id], c.project.values[id], c.home.values[id]); stored.IsSet() {
		return stored
	}
	if path.key.Path == depthEffortKey {
		return builtInValue(text.JSON(c.Governance().DepthEffort[Depth(path.filled[0])]))
	}
	if fallback, err := path.Encode(path.key.Default); err == nil && len(path.filled) == 0 {
		return builtInValue(fallback)
	}
	return Sourced[json.RawMessage]{}
}

// valueID is the same for every spelling of one key.
func valueID(key Key, filled []string) string {
	return key.Path + "\x00" + strings.Join(filled, "\x00")
}

func builtInValue(value json.RawMessage) Sourced[json.RawMessage] {
	return builtIn(value)
}

// Values gives every key that a file sets, with its value in force, in the order of the keys.
func (c *Config) Values() []Sourced[json.RawMessage] {
	inForce := map[string]Sourced[json.RawMessage]{}
	for _, file := range c.files() {
		for id, value := range file.values {
			isBeaten := value.Source.Kind == ConfigCeiling && value.Source != c.Ceiling().Source
			if !inForce[id].IsSet() && !isBeaten {
				inForce[id] = value
			}
		}
	}
	return slices.SortedFunc(maps.Values(inForce), func(a, b Sourced[json.RawMessage]) int {
		return strings.Compare(a.Source.Key, b.Source.Key)
	})
}
