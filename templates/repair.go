package templates

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// readHeader parses a template's header, and repairs it if YAML would reject it or read it differently from how its
// author meant it. The fields that it returns are valid YAML, and have the line numbers of the original.
func readHeader(header string, firstLine int) (result fields, warnings []Problem, err error) {
	header = dedent(header)
	chunks := cutAtAgentKeys(header, firstLine)
	result, err = yamlFields(header, firstLine)
	if err == nil && readsAsMeant(result, chunks) {
		return result, nil, nil
	}
	// A Problem, such as a repeated key, is not repaired, unless it may come from the "user:" lines of a dialogue.
	if _, isProblem := errors.AsType[Problem](err); isProblem && !hasDialogue(cutAtKeyLines(header, firstLine)) {
		return nil, nil, err
	}
	r := repair{}
	for _, chunk := range chunks {
		if err := r.add(chunk); err != nil {
			return nil, nil, err
		}
	}
	result, err = r.finish()
	return result, r.warnings, err
}

// dedent removes the first line's indentation from every line, or from the first line alone if the others do not share
// it.
func dedent(header string) string {
	start := strings.TrimLeft(header, "\n")
	indent := start[:len(start)-len(strings.TrimLeft(start, " \t"))]
	if indent == "" {
		return header
	}
	var b strings.Builder
	for line := range strings.Lines(header) {
		rest, indented := strings.CutPrefix(line, indent)
		if !indented && strings.TrimSpace(line) != "" {
			// The first line can only be a key, so its indentation is a mistake.
			return strings.Replace(header, indent, "", 1)
		}
		b.WriteString(rest)
	}
	return b.String()
}

// cutAtAgentKeys splits a header at the known keys only, so that each value runs until the next of them. A misspelt key
// counts as known, under its canonical name, unless the header has the canonical spelling too.
func cutAtAgentKeys(header string, firstLine int) fields {
	written := map[string]bool{}
	for line := range strings.Lines(header) {
		if key, _, _ := cutKey(line); isAgentKey(key) {
			written[key] = true
		}
	}
	return cutFields(header, firstLine, func(_ int, line string) (string, bool) {
		key, _, _ := cutKey(line)
		if canonical := canonicalKey(key); canonical != "" && !written[canonical] {
			return canonical, true
		}
		return key, written[key]
	})
}

// readsAsMeant reports whether YAML found the keys where a person sees them, and read the name and the description as
// text. parsed is the result of yamlFields, and chunks is that of cutAtAgentKeys.
func readsAsMeant(parsed, chunks fields) bool {
	keyOnLine := make(map[int]string, len(parsed))
	for _, f := range parsed {
		keyOnLine[f.line] = f.key
		if (f.key == keyName || f.key == keyDescription) && !isTextOrNull(f.value) {
			return false
		}
	}
	for _, chunk := range chunks[1:] {
		if keyOnLine[chunk.line] != chunk.key {
			return false
		}
	}
	return !hasDialogue(parsed)
}

func isTextOrNull(value *yaml.Node) bool {
	tag := followAlias(value).Tag
	return tag == "!!str" || tag == "!!null"
}

func hasDialogue(fs fields) bool {
	return slices.ContainsFunc(fs, func(f field) bool { return isDialogueKey(f.key) })
}

// A repair rebuilds a header piece by piece, changing only what YAML misreads.
type repair struct {
	fields      fields
	warnings    []Problem
	takenAsText []field // the fields whose values were read as plain text, and not as YAML
}

// add adds one chunk from cutAtAgentKeys, as YAML if it can be read as such and as plain text otherwise.
func (r *repair) add(chunk field) error {
	chunk = r.respell(chunk)
	parsed, err := yamlFields(chunk.text, chunk.line)
	isText := chunk.key == keyName || chunk.key == keyDescription
	switch {
	case err == nil && (!isText || readsAsMeant(parsed, fields{{}, chunk})):
		r.fields = append(r.fields, parsed...)
		return nil
	case chunk.key == keyDescription:
		return r.addText(chunk)
	}
	for _, piece := range cutAtKeyLines(chunk.text, chunk.line) {
		parsed, err := yamlFields(piece.text, piece.line)
		if err == nil && piece.key != keyName {
			r.fields = append(r.fields, parsed...)
			continue
		}
		if err := r.addText(piece); err != nil {
			return err
		}
	}
	return nil
}

// respell corrects the key's spelling and the space after its colon.
func (r *repair) respell(chunk field) field {
	key, rest, _ := cutKey(chunk.text)
	if chunk.key == "" || strings.HasPrefix(chunk.text, chunk.key+": ") || strings.HasPrefix(chunk.text, chunk.key+":\n") {
		return chunk
	}
	if key != chunk.key {
		r.warnings = append(r.warnings, problemAt(chunk.line, "read %q as %q; hosts know only that spelling", key, chunk.key))
	}
	chunk.text = chunk.key + ": " + strings.TrimLeftFunc(
		rest,
		func(r rune) bool { return r != '\n' && unicode.IsSpace(r) },
	)
	return chunk
}

// addText adds a field whose value is everything after its key, as one string.
func (r *repair) addText(piece field) error {
	own, trailer := piece.cutTrailer()
	_, text, _ := cutKey(own)
	text = strings.TrimSpace(text)
	switch {
	case piece.key == "":
		return problemAt(piece.line, "this is not a `key: value` line; %v", errNotOneKeyPerLine)
	case slices.Contains(toolLimitKeys(), piece.key) && !isBareToolList(text):
		return problemAt(piece.line, "%s cannot be read with certainty; write it on one line, as in `%[1]s: Read, Grep`",
			piece.key)
	case piece.key != keyDescription && strings.Contains(text, "\n"):
		return problemAt(piece.line, "%s is not valid YAML; check its quotes and the indentation of the lines below it",
			piece.key)
	}
	// A first line that is empty, or only starts a YAML block as in "|-", is not part of the text.
	first, rest, _ := strings.Cut(text, "\n")
	if strings.Trim(first, "|>+- ") == "" && rest != "" {
		text = strings.TrimSpace(dedent(rest))
	}
	parsed, err := yamlFields(HeaderLine(piece.key, unquote(text))+trailer, piece.line)
	if err != nil {
		return problemAt(piece.line, "a comment after %s is not valid YAML (%v); remove it", piece.key, err)
	}
	r.fields = append(r.fields, parsed...)
	r.takenAsText = append(r.takenAsText, piece)
	r.warnings = append(r.warnings, problemAt(piece.line,
		"%s is not valid YAML text, so it was taken as written; put it in quotes to silence this", piece.key))
	return nil
}

// isBareToolList reports whether text, which is not valid YAML, can only be meant as a list of tools.
func isBareToolList(text string) bool {
	return text == "*" || (text != "" && unicode.IsLetter(rune(text[0])) && !strings.ContainsAny(text, "\n#"))
}

// finish returns the repaired header. It returns an error if a key is repeated, a tool limit has become part of some
// text, or the result is still not valid YAML.
func (r *repair) finish() (fields, error) {
	seen := map[string]bool{}
	for _, f := range r.fields {
		if f.key != "" && seen[f.key] {
			return nil, problemAt(f.line, "the key %q appears twice; keep one, or quote the text that holds it", f.key)
		}
		seen[f.key] = true
	}
	absent := missingLimitKeys(r.fields)
	for _, piece := range r.takenAsText {
		if key, line := findKeyInValue(piece, absent); key != "" {
			return nil, problemAt(line,
				"%s is indented, so it would become part of %s and the agent would lose its limit; unindent it", key, piece.key)
		}
	}
	if _, err := yamlFields(r.fields.String(), 1); err != nil {
		return nil, problemAt(r.fields[0].line, "the header is not valid YAML (%v); write it as plain `key: value` lines",
			err)
	}
	return r.fields, nil
}

// missingLimitKeys returns those of tools and disallowedTools that the header does not have.
func missingLimitKeys(header fields) []string {
	return slices.DeleteFunc(toolLimitKeys(), func(key string) bool { return header.index(key) >= 0 })
}

// findKeyInValue looks below the first line of a field for a line that sets one of the keys. It returns that key and
// its line, or "" and 0.
func findKeyInValue(value field, keys []string) (key string, line int) {
	for i, text := range strings.Split(value.text, "\n")[1:] {
		written, _, _ := cutKey(strings.TrimSpace(text))
		if key := canonicalKey(written); slices.Contains(keys, key) {
			return key, value.line + i + 1
		}
	}
	return "", 0
}
