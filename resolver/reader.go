package resolver

import (
	"encoding/json"
	"slices"
	"strings"
)

// isLayered reports whether a top-level key is read from all three files. Such a key belongs wholly to gsd-install, so
// anything unknown under it is a mistake.
func isLayered(key string) bool { return key == "effort" || key == "fast_mode" }

// A reader walks the JSON of one file, matches it against the key definitions, and stores the valid values.
type reader struct {
	// file has the settings of the file that is being read.
	file *settings
	// into is where the values are stored. It is file, except for the model keys of the personal file, which are stored
	// in Config.models.
	into  *settings
	hosts []Runtime
	// isProjects reports whether the file came with the project.
	isProjects bool
	warnings   []string
}

// A position is a place in the file's JSON, with the keys whose paths match it so far.
type position struct {
	path         []string
	placeholders []string // the name given for each placeholder in path
	keys         []Key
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

// step returns the position of the member called name. It has no keys if the name is unknown. A name for a placeholder
// with fixed choices, such as a tier or a host, may be in any letter case.
func (r *reader) step(at position, name string) position {
	next := position{path: append(slices.Clip(at.path), name), placeholders: at.placeholders}
	for _, key := range at.keys {
		switch segment := key.segments[len(at.path)]; {
		case !isPlaceholder(segment):
			if segment != name {
				continue
			}
		case isAgentSegment(segment):
			next.placeholders = append(slices.Clip(at.placeholders), normalizeAgentKey(name))
		case segment == "<runtime>" || slices.Contains(Choices(segment, r.hosts), fold(name)):
			next.placeholders = append(slices.Clip(at.placeholders), fold(name))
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
	if key.Drives == DrivesSaver && r.isProjects {
		r.warn(source, "ignored, because the quota is yours and not the project's; set it in your own config")
		return
	}
	source.Kind = key.sourceKind
	if key.sourceKind == TierDefault {
		source.Tier = Tier(at.placeholders[0])
	}
	stored, err := key.read(r.into, at.placeholders, m.value, source)
	if stored != nil {
		r.file.values.set(valueID(key, at.placeholders), Sourced[json.RawMessage]{stored, source})
		if key.Drives != DrivesAnswers && key.Drives != DrivesSaver {
			r.file.affectsFiles = true
		}
	}
	if isValueWarning(err) {
		r.warn(source, "%v", err)
	} else if err != nil {
		r.warn(source, "ignored: %v", err)
	}
}

func (r *reader) readNested(m member, at position, source Source) {
	members, ok := objectMembers(m.value, m.line)
	switch {
	case ok:
		if at.path[0] == "model_policy" {
			r.into.policy.present = true
		}
		r.warnOfMisspeltRuntime(at, source)
		r.readObject(members, at)
	case !isNull(m.value):
		r.warn(source, "ignored: %s is not an object; its keys are %s", abbreviate(m.value), strings.Join(r.keysAt(at), ", "))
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

// warnOfUnknown warns of a key that we do not define. Other tools share the file, so outside effort and fast_mode it
// warns only of a key that looks like a typo for one of ours.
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

// keysAt returns the names that are valid at a position. A placeholder that accepts any name is listed as itself.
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
