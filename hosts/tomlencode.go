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

// tomlMultiline gives the bytes that the encoder gives for a multi-line string. The encoder takes a prompt a rune at a
// time, which would be half of an install's work, so it is given only the runs of bytes that it might change.
func tomlMultiline(key, value string) Text {
	text := Text{key + " = " + tripleQuote + "\n"}
	var awkward strings.Builder
	var places []int
	suspects := newSuspectBytes()
	for start := suspects.indexOfEscape(value); start >= 0; start = suspects.indexOfEscape(value) {
		end := start
		for end < len(value) && suspects[value[end]] != 0 {
			end++
		}
		awkward.WriteString(value[start:end])
		awkward.WriteByte('\n')
		places = append(places, len(text)+1)
		text = append(text, value[:start], "")
		value = value[end:]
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

// suspectBytes has a 1 for each byte that may need an escape in a multi-line basic string.
type suspectBytes [256]uint8

func newSuspectBytes() *suspectBytes {
	const del = 0x7f
	suspects := suspectBytes{'"': 1, '\\': 1, del: 1}
	for control := range ' ' {
		suspects[control] = 1
	}
	suspects['\n'] = 0
	suspects['\t'] = 0
	return &suspects
}

// indexOfEscape finds the first thing that cannot stand as it is. Nearly every byte can, so it passes eight at a time.
func (s *suspectBytes) indexOfEscape(value string) int {
	const stride = 8
	for i := 0; i < len(value); i++ {
		for ; i+stride < len(value); i += stride {
			b := value[i : i+stride]
			if s[b[0]]|s[b[1]]|s[b[2]]|s[b[3]]|s[b[4]]|s[b[5]]|s[b[6]]|s[b[7]] != 0 {
				break
			}
		}
		if s[value[i]] != 0 && (value[i] != '"' || strings.HasPrefix(value[i:], tripleQuote)) {
			return i
		}
	}
	return -1
}
