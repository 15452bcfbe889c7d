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

	key          Key
	placeholders []string // the name given for each placeholder of key
}

// ParseKeyPath parses a dotted key. An agent's name is always the last part, and may itself contain dots.
func ParseKeyPath(text string, hosts []Runtime) (KeyPath, error) {
	r := reader{hosts: hosts}
	at := position{keys: Keys(hosts)}
	rest := strings.TrimSpace(text)
	for {
		name, after, hasMore := strings.Cut(rest, ".")
		if isAgentSegment(at.keys[0].segments[len(at.path)]) {
			name = normalizeAgentKey(rest)
			hasMore = false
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
		at = next
		rest = after
	}
}

func newKeyPath(at position) KeyPath {
	path := KeyPath{key: at.keys[0], placeholders: at.placeholders}
	remaining := at.placeholders
	for _, segment := range path.key.segments {
		if isPlaceholder(segment) {
			segment = remaining[0]
			remaining = remaining[1:]
		}
		path.Names = append(path.Names, segment)
	}
	return path
}

func isPlaceholder(segment string) bool { return segment[0] == '<' }

// isAgentSegment reports whether the segment is a placeholder for the name of an agent. That includes skills, whose
// names are normalized and matched in the same way.
func isAgentSegment(segment string) bool {
	return segment == "<agent>" || segment == "<name>" || segment == skillSegment
}

const skillSegment = "<skill>"

// String returns the key in its dotted form.
func (p KeyPath) String() string { return strings.Join(p.Names, ".") }

// Agent returns the last name of the key, and reports whether that is the name or glob of an agent.
func (p KeyPath) Agent() (string, bool) {
	last := len(p.Names) - 1
	return p.Names[last], isAgentSegment(p.key.segments[last]) && p.key.segments[last] != skillSegment
}

// Skill returns the last name of the key, and reports whether that is the name or glob of a skill.
func (p KeyPath) Skill() (string, bool) {
	last := len(p.Names) - 1
	return p.Names[last], p.key.segments[last] == skillSegment
}

// ModelsHost returns the host in a key under effort.agent_models. It returns false for any other key.
func (p KeyPath) ModelsHost() (Runtime, bool) {
	if p.key.sourceKind != AgentModel {
		return "", false
	}
	return Runtime(p.placeholders[0]), true
}

// Drives returns what the key controls.
func (p KeyPath) Drives() Control { return p.key.Drives }

// MatchesName reports whether Load would read written, a JSON key at the given depth of a file, as p.Names[depth].
func (p KeyPath) MatchesName(depth int, written string) bool {
	switch segment := p.key.segments[depth]; {
	case isAgentSegment(segment):
		return normalizeAgentKey(written) == p.Names[depth]
	case isPlaceholder(segment):
		return fold(written) == p.Names[depth]
	}
	return written == p.Names[depth]
}

// Encode validates a value as a user typed it, and returns it as JSON. A list may be typed with commas between its
// items.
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
	canonical, err := p.key.read(&settings{}, p.placeholders, value, Source{})
	if warning, ok := errors.AsType[valueWarning](err); ok {
		err = warning.error
	}
	if errors.Is(err, errIgnoredEffort) {
		return value, nil // Load warns of it
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p, err)
	}
	return canonical, nil
}

// Value returns the value that is in force for the key, as JSON. It is unset if no file has the key and the key has no
// default.
func (c *Config) Value(path KeyPath) Sourced[json.RawMessage] {
	if ceiling := c.Ceiling(); path.key.Path == ceilingKey && ceiling.IsSet() {
		return Sourced[json.RawMessage]{text.JSON(ceiling.Value), ceiling.Source}
	}
	id := valueID(path.key, path.placeholders)
	if stored := firstSet(c.personal.values[id], c.project.values[id], c.home.values[id]); stored.IsSet() {
		return stored
	}
	if path.key.Path == depthEffortKey {
		return builtIn[json.RawMessage](text.JSON(c.Governance().DepthEffort[Depth(path.placeholders[0])]))
	}
	if fallback, err := path.Encode(path.key.Default); err == nil && len(path.placeholders) == 0 {
		return builtIn(fallback)
	}
	return Sourced[json.RawMessage]{}
}

// valueID returns an identifier that is the same for every spelling of one key.
func valueID(key Key, placeholders []string) string {
	return key.Path + "\x00" + strings.Join(placeholders, "\x00")
}

// Values returns the value that is in force for every key that some file sets, sorted by key.
func (c *Config) Values() []Sourced[json.RawMessage] {
	inForce := map[string]Sourced[json.RawMessage]{}
	for _, file := range c.files() {
		for id, value := range file.values {
			isHigherCeiling := value.Source.Kind == ConfigCeiling && value.Source != c.Ceiling().Source
			if !inForce[id].IsSet() && !isHigherCeiling {
				inForce[id] = value
			}
		}
	}
	return slices.SortedFunc(maps.Values(inForce), func(a, b Sourced[json.RawMessage]) int {
		return strings.Compare(a.Source.Key, b.Source.Key)
	})
}

// SourceIn returns the source that the key has in the file at this path. It is unset if that file lacks the key.
func (c *Config) SourceIn(file string, path KeyPath) Source {
	id := valueID(path.key, path.placeholders)
	for _, settings := range c.files() {
		if value := settings.values[id]; value.Source.File == file {
			return value.Source
		}
	}
	return Source{}
}
