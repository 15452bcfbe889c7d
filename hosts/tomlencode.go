package hosts

import (
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const tripleQuote = `"""`

// encodeTOML encodes a struct or a map of strings, which cannot fail.
func encodeTOML[T any](fields T) string {
	encoded, err := toml.Marshal(fields)
	if err != nil {
		panic("hosts: encoding strings as TOML: " + err.Error())
	}
	return string(encoded)
}

// tomlWordLine is for our own keys and levels, which need no escaping.
func tomlWordLine(key, word string) string { return key + ` = "` + word + "\"\n" }

// tomlMultiline gives the bytes that the encoder gives for a multi-line string.
// The encoder takes a prompt a rune at a time, which would be half of an
// install's work, so it is given only the lines that it might change.
func tomlMultiline(key, value string) Text {
	text := Text{key + " = " + tripleQuote + "\n"}
	var awkward strings.Builder
	var places []int
	for at := indexOfEscape(value); at >= 0; at = indexOfEscape(value) {
		start := strings.LastIndexByte(value[:at], '\n') + 1
		line, _, _ := strings.Cut(value[start:], "\n")
		awkward.WriteString(line + "\n")
		places = append(places, len(text)+1)
		text = append(text, value[:start], "")
		value = value[start+len(line):]
	}
	if len(places) > 0 {
		// The first line of the result opens the string, and each later one is one of ours.
		lines := strings.Split(encodeTOML(struct {
			Lines string `toml:"lines,multiline"`
		}{awkward.String()}), "\n")
		for i, place := range places {
			text[place] = lines[i+1]
		}
	}
	return append(text, value, tripleQuote+"\n")
}

// indexOfEscape finds the first thing that cannot stand as it is in a multi-line basic string.
func indexOfEscape(value string) int {
	const del = 0x7f
	for i := range len(value) {
		switch c := value[i]; {
		case c >= ' ' && c != '"' && c != '\\' && c != del: // nearly every byte, so it is tested first
		case c == '\n' || c == '\t':
		case c != '"' || strings.HasPrefix(value[i:], tripleQuote):
			return i
		}
	}
	return -1
}
