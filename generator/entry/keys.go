package entry

import (
	"slices"
	"strings"

	"gsd-install/hosts/host"
)

// A KeyName is a key that we may set in an agent's file, however the host spells it.
type KeyName string

// The keys.
const (
	EffortKey KeyName = "effort"
	ModelKey  KeyName = "model"
)

// keyNames gives the order in which keys go into a file.
func keyNames() []KeyName { return []KeyName{EffortKey, ModelKey} }

func (k KeyName) spelling(h *host.Host) string {
	if k == EffortKey {
		return h.Carrier.Key
	}
	return string(k)
}

// isInFile is false for an effort that travels in the host's settings.
func (k KeyName) isInFile(h *host.Host) bool {
	return k != EffortKey || h.Carrier.Channel == host.InFile
}

func (k KeyName) valueIn(file host.File) string {
	if k == EffortKey {
		return file.Effort
	}
	return string(file.Model)
}

// A Key is our value of one, which is empty where we took the key out, and what stood there before.
type Key struct {
	Value    string `json:"value,omitempty"`
	Original Line   `json:"earlier"`
}

// A Line is a key as its author wrote it. Its Number, from 1, is 0 if there was none.
type Line struct {
	Value  string `json:"value,omitempty"`
	Text   string `json:"text,omitempty"`
	Number int    `json:"line,omitempty"`
}

// setKeys gives the file with the values, and what each took the place of.
func setKeys(h *host.Host, content string, values map[KeyName]string) (string, map[KeyName]Key, error) {
	keys := map[KeyName]Key{}
	for _, name := range keyNames() {
		value, isWanted := values[name]
		if !isWanted {
			continue
		}
		key, edit := Key{Value: value}, editor{h, name}
		if name.isInFile(h) {
			key.Original = edit.line(content)
		}
		if name.isInFile(h) && (value != key.Original.Value || value == "") {
			var err error
			if content, err = edit.set(content, value); err != nil {
				return "", nil, err
			}
		}
		keys[name] = key
	}
	return content, keys, nil
}

// An editor changes one key of a host's agent files, and no other byte.
type editor struct {
	host *host.Host
	key  KeyName
}

func (e editor) set(content, value string) (string, error) {
	return e.host.Format.Set(content, e.key.spelling(e.host), value)
}

// line finds the key's line as the first that changes when the key is taken out.
func (e editor) line(content string) Line {
	without, err := e.set(content, "")
	if err != nil || without == content {
		return Line{}
	}
	before, after := strings.SplitAfter(content, "\n"), strings.SplitAfter(without, "\n")
	at := 0
	for at < len(after) && at < len(before)-1 && before[at] == after[at] {
		at++
	}
	file, _ := e.host.Read(content) // it could be edited
	return Line{Value: e.key.valueIn(file), Text: before[at], Number: at + 1}
}

// A place is where an author's line is tried first.
type place int

const (
	presentPlace place = iota
	rememberedPlace
)

// restore puts the author's key back. It takes the very line, wherever that costs no byte that the user has written
// since, and adds nothing but that key.
func (e editor) restore(content string, authors Line, first place) (string, error) {
	bare, err := e.set(content, "")
	if err != nil || authors.Number <= 0 {
		return bare, err
	}
	numbers := []int{e.line(content).Number, authors.Number}
	if first == rememberedPlace {
		slices.Reverse(numbers)
	}
	lines := strings.SplitAfter(bare, "\n")
	// Taking the key out leaves a comment that shared its line. That marks the place, wherever it has moved.
	if comment := slices.IndexFunc(lines, authors.endsInComment); comment >= 0 {
		numbers = append(numbers, comment+1)
	}
	for _, number := range numbers {
		for _, replaced := range []int{0, 1} {
			if number < 1 || number > len(lines)+1-replaced {
				continue
			}
			candidate := strings.Join(slices.Concat(lines[:number-1], []string{authors.Text}, lines[number-1+replaced:]), "")
			if without, err := e.set(candidate, ""); err == nil && without == bare && e.line(candidate).Value == authors.Value {
				return candidate, nil
			}
		}
	}
	return e.set(content, authors.Value)
}

func (l Line) endsInComment(line string) bool {
	return strings.HasPrefix(strings.TrimSpace(line), "#") && strings.HasSuffix(l.Text, strings.TrimLeft(line, " \t"))
}

// has says that the file holds our value. Where we took the effort out, even an empty key is someone else's.
func (k KeyName) has(file host.File, value string) bool {
	return k.valueIn(file) == value && (k != EffortKey || value != "" || !file.HasEffort)
}
