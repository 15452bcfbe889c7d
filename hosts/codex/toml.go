package codex

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"gsd-install/hosts/host"
	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// tomlFile is a flat TOML document with the prompt under promptKey.
type tomlFile struct{}

// A tomlPair is a top-level key or table, and where it lies in the file.
type tomlPair struct {
	key, value             string
	isString               bool
	start, valueStart, end int // the key's first byte, the value's first, and just past the value
}

// topLevelPairs checks the whole file's syntax, and lists its top-level keys.
func topLevelPairs(content string) ([]tomlPair, error) {
	if err := text.CheckTOML(content); err != nil {
		return nil, err
	}
	unmarked := text.TrimBOM(content)
	shift := len(content) - len(unmarked)
	var parser unstable.Parser
	parser.Reset([]byte(unmarked))
	var pairs []tomlPair
	for inTable := false; parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue && inTable {
			continue
		}
		key := node.Key()
		key.Next()
		pair := tomlPair{key: string(key.Node().Data), start: shift + int(key.Node().Raw.Offset)}
		inTable = node.Kind != unstable.KeyValue
		if !inTable {
			value := node.Value()
			pair.value = string(value.Data)
			pair.isString = value.Kind == unstable.String && key.IsLast()
			pair.valueStart = shift + int(value.Raw.Offset)
			pair.end = shift + int(node.Raw.Offset+node.Raw.Length)
		}
		pairs = append(pairs, pair)
	}
	if broken, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		// The highlight is a slice of the parser's input, so their capacities give its place.
		at := min(max(cap(parser.Data())-cap(broken.Highlight), 0), len(unmarked))
		return nil, problemAt(unmarked, at, "is not valid TOML: "+broken.Message)
	}
	return pairs, parser.Error()
}

func problemAt(content string, offset int, message string) error {
	return templates.Problem{Line: 1 + strings.Count(content[:offset], "\n"), Message: message}
}

func indexOfKey(pairs []tomlPair, key string) int {
	return slices.IndexFunc(pairs, func(p tomlPair) bool { return p.key == key })
}

func (tomlFile) Read(content, effortKey string) (host.File, error) {
	pairs, err := topLevelPairs(content)
	var file host.File
	for _, p := range pairs {
		switch p.key {
		case "name":
			file.Name = strings.TrimSpace(p.value)
		case "description":
			file.Described = strings.TrimSpace(p.value) != ""
		case "model":
			file.Model = resolver.Model(p.value)
		case promptKey:
			file.Prompt = p.value
		case effortKey:
			file.Effort = p.value
			file.HasEffort = true
		}
	}
	return file, err
}

func (f tomlFile) Set(content, key, word string) (string, error) {
	pairs, err := topLevelPairs(content)
	if err != nil {
		return "", err
	}
	i := indexOfKey(pairs, key)
	if i < 0 && word == "" {
		return content, nil
	} else if i < 0 {
		return f.insert(content, pairs, key, word), nil
	}
	switch p := pairs[i]; {
	case indexOfKey(pairs[i+1:], key) >= 0:
		return "", problemAt(content, p.start, fmt.Sprintf("the key %q appears twice; keep one", key))
	case !p.isString:
		return "", problemAt(content, p.start,
			fmt.Sprintf(`%s is not a string; write it as %[1]s = "high", or remove it`, key))
	case word == "":
		return removePair(content, p), nil
	case p.value == word:
		return content, nil
	default:
		return content[:p.valueStart] + tomlString(word) + content[p.end:], nil
	}
}

// insert puts the line just above the prompt, as a fresh render does, or else at the top.
func (tomlFile) insert(content string, pairs []tomlPair, key, word string) string {
	at := len(content) - len(text.TrimBOM(content))
	if i := indexOfKey(pairs, promptKey); i > 0 && pairs[i].isString {
		at = pairs[i-1].end + strings.IndexByte(content[pairs[i-1].end:], '\n') + 1
	}
	line := tomlWordLine(key, word)
	if first, _, _ := strings.Cut(content, "\n"); strings.HasSuffix(first, "\r") {
		line = strings.Replace(line, "\n", "\r\n", 1)
	}
	return content[:at] + line + content[at:]
}

// removePair takes the whole line, unless a comment shares it.
func removePair(content string, p tomlPair) string {
	after := strings.TrimLeft(content[p.end:], " \t")
	if strings.HasPrefix(after, "#") {
		return content[:p.start] + after
	}
	_, after, _ = strings.Cut(after, "\n")
	return strings.TrimRight(content[:p.start], " \t") + after
}

func (tomlFile) Rebuild(content string, allowed sieve.AgentRules) (string, []string, error) {
	var decoded sieve.Object
	if err := decodeTOML(content, &decoded); err != nil {
		return "", nil, err
	}
	prompt, hasPrompt := decoded[promptKey].(string)
	delete(decoded, promptKey)
	kept, leftOut := allowed.Header(decoded)
	if hasPrompt {
		kept[promptKey] = sieve.Prompt(prompt)
	}
	encoded, err := toml.Marshal(kept)
	return string(encoded), leftOut, err
}

func decodeTOML[T any](content string, into *T) error {
	if err := text.CheckTOML(content); err != nil {
		return err
	}
	return toml.Unmarshal([]byte(text.TrimBOM(content)), into)
}
