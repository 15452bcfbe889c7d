package resolver

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// isLayered says that a top-level key is read from every file, and is wholly ours.
func isLayered(key string) bool { return key == "effort" || key == "fast_mode" }

// A reader walks one file's JSON beside the key definitions.
type reader struct {
	file     *settings // of the file being read
	into     *settings // where its values go, which for a personal model key is another file's
	hosts    []Runtime
	warnings []string
}

// A position is a place in the file, and the keys that it can still lead to.
type position struct {
	path  []string
	names []string // what stood for each placeholder so far
	keys  []Key
}

func (r *reader) readObject(members []member, at position) {
	for _, m := range members {
		next := r.step(at, m.name)
		source := Source{Key: strings.Join(next.path, "."), File: r.file.path, Line: m.line}
		switch {
		case len(next.keys) == 0:
			r.warnOfUnknown(at, m.name, source)
		case m.repeated:
			r.warn(source, "appears again further down, so this one is ignored; merge the two")
		case len(next.keys[0].segments) == len(next.path):
			r.readValue(m, next, source)
		default:
			r.readNested(m, next, source)
		}
	}
}

// step follows one name. Names that come from a list (tiers, hosts) may differ in case.
func (r *reader) step(at position, name string) position {
	next := position{path: append(slices.Clip(at.path), name), names: at.names}
	for _, key := range at.keys {
		switch segment := key.segments[len(at.path)]; {
		case !isPlaceholder(segment):
			if segment != name {
				continue
			}
		case isAgentSegment(segment):
			next.names = append(slices.Clip(at.names), agentKeyName(name))
		case segment == "<runtime>" || slices.Contains(Choices(segment, r.hosts), fold(name)):
			next.names = append(slices.Clip(at.names), fold(name))
		default:
			continue
		}
		next.keys = append(next.keys, key)
	}
	return next
}

func (r *reader) readValue(m member, at position, source Source) {
	if isNull(m.value) && !isLayered(at.path[0]) {
		return // gsd-core writes null for a key that is not set
	}
	key := at.keys[0]
	source.Kind = key.kind
	if key.kind == TierDefault {
		source.Tier = Tier(at.names[0])
	}
	stored, err := key.read(r.into, at.names, m.value, source)
	if stored != nil {
		r.file.values.set(valueID(key, at.names), Sourced[json.RawMessage]{stored, source})
		r.file.shapesFiles = r.file.shapesFiles || key.Drives != DrivesAnswers
	}
	if _, kept := errors.AsType[keptError](err); kept {
		r.warn(source, "%v", err)
	} else if err != nil {
		r.warn(source, "ignored: %v", err)
	}
}

func (r *reader) readNested(m member, at position, source Source) {
	members, ok := objectMembers(m.value, m.line)
	switch {
	case ok:
		r.into.policy.present = r.into.policy.present || at.path[0] == "model_policy"
		r.warnOfMisspeltRuntime(at, source)
		r.readObject(members, at)
	case !isNull(m.value):
		r.warn(source, "ignored: %s is not an object; its keys are %s", brief(m.value), strings.Join(r.keysAt(at), ", "))
	}
}

func (r *reader) warnOfMisspeltRuntime(at position, source Source) {
	runtime := ParseRuntime(at.path[len(at.path)-1])
	if at.keys[0].segments[len(at.path)-1] == "<runtime>" && !slices.Contains(r.hosts, runtime) {
		if suggestion := Suggest(string(runtime), r.hosts); suggestion != "" {
			r.warn(source, "is no runtime that we know%s", suggestion)
		}
	}
}

// warnOfUnknown is silent about other tools' keys, unless one is a slip away from ours.
func (r *reader) warnOfUnknown(at position, name string, source Source) {
	valid := r.keysAt(at)
	head, _, dotted := strings.Cut(name, ".")
	switch {
	case dotted && slices.Contains(valid, head):
		r.warn(source, `ignored: a dot does not nest keys; write {%q: {...}}`, head)
	case len(at.path) > 0 && isLayered(at.path[0]):
		r.warn(source, "ignored: the keys here are %s%s", strings.Join(valid, ", "), Suggest(name, valid))
	default:
		if suggestion := suggestWithin(1, name, valid); suggestion != "" {
			r.warn(source, "ignored: it is no key of ours%s", suggestion)
		}
	}
}

func (r *reader) keysAt(at position) []string {
	var valid []string
	for _, key := range at.keys {
		segment := key.segments[len(at.path)]
		names := Choices(segment, r.hosts)
		if names == nil {
			names = []string{segment}
		}
		for _, name := range names {
			if !slices.Contains(valid, name) {
				valid = append(valid, name)
			}
		}
	}
	return valid
}

func (r *reader) warn(source Source, format string, args ...any) {
	r.warnings = append(r.warnings, source.warning(format, args...))
}
