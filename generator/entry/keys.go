package entry

import (
	"slices"
	"strings"

	"gsd-install/hosts/host"
)

// A KeyName identifies a key that we may set in an agent's file. The host may have another name for it.
type KeyName string

// The keys.
const (
	EffortKey KeyName = "effort"
	ModelKey  KeyName = "model"
)

// keyNames returns all keys, in the order in which they are set in a file.
func keyNames() []KeyName { return []KeyName{EffortKey, ModelKey} }

func (k KeyName) nameOnHost(h *host.Host) string {
	if k == EffortKey {
		return h.Carrier.Key
	}
	return string(k)
}

// isInFile reports whether the host reads the key from the agent's file. Some hosts read the effort from their settings
// instead.
func (k KeyName) isInFile(h *host.Host) bool {
	return k != EffortKey || h.Carrier.Channel == host.InFile
}

func (k KeyName) valueIn(file host.File) string {
	if k == EffortKey {
		return file.Effort
	}
	return string(file.Model)
}

// hasValue reports whether the key has this value in the file. An empty value means that we removed the key, so an
// effort key that is present but empty does not match: someone else wrote it.
func (k KeyName) hasValue(file host.File, value string) bool {
	if k == EffortKey && value == "" && file.HasEffort {
		return false
	}
	return k.valueIn(file) == value
}

// A Key records the value that we set for a key, and the line that it replaced. Value is empty if we removed the key.
type Key struct {
	Value    string `json:"value,omitempty"`
	Original Line   `json:"earlier"`
}

// A Line is a key as its author wrote it. Number counts from 1, and is 0 if the file did not have the key.
type Line struct {
	Value  string `json:"value,omitempty"`
	Text   string `json:"text,omitempty"`
	Number int    `json:"line,omitempty"`
	// Comment is the hash of a comment that followed Text. The comment itself stays in the agent's file and is not
	// recorded, since that file may be private while the manifest is committed.
	Comment string `json:"comment,omitempty"`
}

// setKeys returns content with the values set, and a record of what each value replaced.
func setKeys(h *host.Host, content string, values map[KeyName]string) (string, map[KeyName]Key, error) {
	keys := map[KeyName]Key{}
	for _, name := range keyNames() {
		value, isWanted := values[name]
		if !isWanted {
			continue
		}
		if !name.isInFile(h) {
			keys[name] = Key{Value: value}
			continue
		}
		editor := keyEditor{h, name}
		original := editor.lineToRecord(content)
		keys[name] = Key{Value: value, Original: original}
		if value != "" && value == original.Value {
			continue // keep the author's formatting
		}
		edited, err := editor.set(content, value)
		if err != nil {
			return "", nil, err
		}
		content = edited
	}
	return content, keys, nil
}

// A keyEditor changes one key in a host's agent files, and leaves every other byte as it is.
type keyEditor struct {
	host *host.Host
	key  KeyName
}

// set returns content with the key set to value, or without the key if value is empty.
func (e keyEditor) set(content, value string) (string, error) {
	return e.host.Format.Set(content, e.key.nameOnHost(e.host), value)
}

// line returns the line that sets the key, or the zero Line if there is none. To work for every file format, it removes
// the key and looks for the first line that changed.
func (e keyEditor) line(content string) Line {
	without, err := e.set(content, "")
	if err != nil || without == content {
		return Line{}
	}
	before, after := strings.SplitAfter(content, "\n"), strings.SplitAfter(without, "\n")
	at := 0
	for at < len(after) && at < len(before)-1 && before[at] == after[at] {
		at++
	}
	file, _ := e.host.Read(content) // set succeeded, so the content parses
	return Line{Value: e.key.valueIn(file), Text: before[at], Number: at + 1}
}

// lineToRecord is like line, but has a hash in place of the line's comment.
func (e keyEditor) lineToRecord(content string) Line {
	line := e.line(content)
	if !strings.Contains(line.Text, "#") {
		return line
	}
	without, _ := e.set(content, "") // line has done the same
	lines := strings.SplitAfter(without, "\n")
	if line.Number <= len(lines) && line.endsInComment(lines[line.Number-1]) {
		comment := strings.TrimLeft(lines[line.Number-1], " \t")
		line.Text = strings.TrimSuffix(line.Text, comment)
		line.Comment = hashOfComment(comment)
	}
	return line
}

func hashOfComment(comment string) string {
	const digits = 8
	return Hash([]byte(comment))[:digits]
}

// withCommentFrom returns the line with its comment again, which is one of the lines unless the user has changed it.
func (l Line) withCommentFrom(lines []string) Line {
	if l.Comment == "" {
		return l
	}
	for _, line := range lines {
		if comment := strings.TrimLeft(line, " \t"); strings.HasPrefix(comment, "#") && hashOfComment(comment) == l.Comment {
			l.Text += comment
			return l
		}
	}
	l.Text = ""
	return l
}

// A position says where restore first tries to put an original line.
type position int

const (
	currentPosition  position = iota // where the key is now
	recordedPosition                 // where the key was when we first set it
)

// restore returns content with the key as its author wrote it, or without the key if the author had none.
//
// It puts back the exact original line if there is a position where that adds only this key, and loses nothing that
// the user has written since. Otherwise it restores just the value.
func (e keyEditor) restore(content string, original Line, first position) (string, error) {
	withoutKey, err := e.set(content, "")
	if err != nil || original.Number <= 0 {
		return withoutKey, err
	}
	numbers := []int{e.line(content).Number, original.Number}
	if first == recordedPosition {
		slices.Reverse(numbers)
	}
	lines := strings.SplitAfter(withoutKey, "\n")
	original = original.withCommentFrom(lines)
	// Removing a key leaves behind a comment that was on its line. That comment marks the position, even if it has moved.
	if comment := slices.IndexFunc(lines, original.endsInComment); comment >= 0 {
		numbers = append(numbers, comment+1)
	}
	for _, number := range numbers {
		// Try inserting the original line, and then replacing a line with it, since it may include that comment.
		for _, replaced := range []int{0, 1} {
			start := number - 1
			if start < 0 || start > len(lines)-replaced {
				continue
			}
			candidate := strings.Join(lines[:start], "") + original.Text + strings.Join(lines[start+replaced:], "")
			if e.addsOnlyKey(candidate, withoutKey, original.Value) {
				return candidate, nil
			}
		}
	}
	return e.set(content, original.Value)
}

// addsOnlyKey reports whether candidate differs from withoutKey only by having the key with this value.
func (e keyEditor) addsOnlyKey(candidate, withoutKey, value string) bool {
	rest, err := e.set(candidate, "")
	return err == nil && rest == withoutKey && e.line(candidate).Value == value
}

// endsInComment reports whether line is only a comment, and l ends with that comment.
func (l Line) endsInComment(line string) bool {
	return strings.HasPrefix(strings.TrimSpace(line), "#") && strings.HasSuffix(l.Text, strings.TrimLeft(line, " \t"))
}
