package codex

import (
	"strings"

	"github.com/pelletier/go-toml/v2"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

const tripleQuote = `"""`

// encodeTOML encodes a struct or a map of strings, which cannot fail.
func encodeTOML[T any](fields T) string {
	encoded, err := toml.Marshal(fields)
	if err != nil {
		panic("codex: encoding strings as TOML: " + err.Error())
	}
	return string(encoded)
}

func tomlWordLine(key, word string) string { return key + " = " + tomlString(word) + "\n" }

// tomlString returns a TOML basic string. Its escapes are those of JSON, except that the delete character needs one.
func tomlString(value string) string {
	return strings.ReplaceAll(string(text.JSON(value)), "\x7f", `\u007f`)
}

// tomlMultiline returns the same bytes as the encoder does for a multi-line string. The encoder handles one rune at a
// time, which would be half the work of an install. So it is skipped for an ordinary prompt, in which only backslashes
// need escaping.
func tomlMultiline(key, value string) host.Text {
	const opening, closing = " = " + tripleQuote + "\n", tripleQuote + "\n"
	text := host.Text{key + opening}
	if strings.Contains(value, tripleQuote) || hasControl(value) {
		// Without a line end, the encoder would write the string on one line.
		encoded := encodeTOML(struct {
			Lines string `toml:"lines,multiline"`
		}{value + "\n"})
		return append(text, encoded[len("lines"+opening):len(encoded)-len("\n"+closing)], closing)
	}
	for piece := range strings.SplitAfterSeq(value, `\`) {
		text = append(text, piece, `\`)
	}
	text[len(text)-1] = closing // no backslash ends the last piece
	return text
}

// hasControl reports whether text has a control character other than a line feed or a tab. It looks up eight bytes at a
// time and never branches on one, which saves over a tenth of a large install.
func hasControl(text string) bool {
	const del, stride = 0x7f, 8
	is := [256]uint8{del: 1}
	for control := range ' ' {
		is[control] = 1
	}
	is['\n'] = 0
	is['\t'] = 0
	var found uint8
	for ; len(text) >= stride; text = text[stride:] {
		found |= is[text[0]] | is[text[1]] | is[text[2]] | is[text[3]] | is[text[4]] | is[text[5]] | is[text[6]] | is[text[7]]
	}
	for i := range len(text) {
		found |= is[text[i]]
	}
	return found != 0
}
