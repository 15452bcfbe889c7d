package resolver

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"gsd-install/internal/text"
)

// MaxConfigBytes is the size of the largest config file that Load accepts.
const MaxConfigBytes = 4 << 20

// A member is one key of a JSON object, with the line that warnings cite.
type member struct {
	name     string
	line     int
	value    json.RawMessage
	repeated bool // a later member has the same name, and wins
}

// decodeConfig returns the top-level members of a config file. An empty file has none.
func decodeConfig(file File) ([]member, error) {
	if len(file.Data) > MaxConfigBytes {
		return nil, fmt.Errorf("%s: is larger than the limit of 4 MiB for a config file; is it the right file?", file.Path)
	}
	data, err := text.AppendDecoded(nil, file.Data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, fmt.Errorf("%s: is not UTF-8 text; save it as UTF-8", file.Path)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	}
	err = json.Unmarshal(data, new(json.RawMessage))
	if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := data[:max(broken.Offset-1, 0)]
		column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
		return nil, fmt.Errorf(
			"%s:%d:%d: broken JSON: %w; JSON takes only straight double quotes, no comments and no trailing comma",
			file.Path,
			1+bytes.Count(before, []byte("\n")),
			column,
			broken,
		)
	}
	members, ok := objectMembers(data, 1)
	if !ok {
		return nil, fmt.Errorf(`%s:1: the config must be one JSON object, as in {"effort": {"default": "high"}}`, file.Path)
	}
	return members, nil
}

// objectMembers returns the members of a JSON object in order, or false if data is not an object. data must be valid
// JSON, and line is the line of the file that it starts on.
func objectMembers(data []byte, line int) ([]member, bool) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil, false
	}
	var members []member
	indexByName := map[string]int{}
	counted := 0 // the offset up to which line ends have been counted
	for decoder.More() {
		name, _ := decoder.Token()
		m := member{}
		m.name, _ = name.(string)
		if decoder.Decode(&m.value) != nil {
			return nil, false
		}
		start := int(decoder.InputOffset()) - len(m.value)
		line += bytes.Count(data[counted:start], []byte("\n"))
		m.line = line
		counted = start
		if earlier, ok := indexByName[m.name]; ok {
			members[earlier].repeated = true
		}
		indexByName[m.name] = len(members)
		members = append(members, m)
	}
	return members, true
}

func isNull(value json.RawMessage) bool { return string(value) == "null" }

// decodeAs decodes value, and reports whether it is a T. Unlike json.Unmarshal, it does not accept null.
func decodeAs[T any](value json.RawMessage) (T, bool) {
	var result T
	err := json.Unmarshal(value, &result)
	return result, err == nil && !isNull(value)
}

// abbreviate returns a JSON value on one short line, for a message.
func abbreviate(value json.RawMessage) string {
	return fmt.Sprintf("%.60s", strings.Join(strings.Fields(string(value)), " "))
}
