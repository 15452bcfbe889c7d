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

// tomlFile implements host.Format for a flat TOML document that has the prompt under promptKey.
type tomlFile struct{}

// A tomlPair is a top-level key or table, with its byte offsets in the file.
type tomlPair struct {
	key, value string
	isString   bool
	start      int // of the key
	valueStart int
	end        int // just past the value
}

// topLevelPairs checks the syntax of the whole file, and returns its top-level keys and tables in order.
func topLevelPairs(content string) ([]tomlPair, error) {
	if err := text.CheckTOML(content); err != nil {
		return nil, err
	}
	withoutBOM := text.TrimBOM(content)
	bomLength := len(content) - len(withoutBOM)
	var parser unstable.Parser
	parser.Reset([]byte(withoutBOM))
	var pairs []tomlPair
	inTable := false
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue && inTable {
			continue
		}
		key := node.Key()
		key.Next()
		pair := tomlPair{key: string(key.Node().Data), start: bomLength + int(key.Node().Raw.Offset)}
		inTable = node.Kind != unstable.KeyValue
		if !inTable {
			value := node.Value()
			pair.value = string(value.Data)
			pair.isString = value.Kind == unstable.String && key.IsLast()
			pair.valueStart = bomLength + int(value.Raw.Offset)
			pair.end = bomLength + int(node.Raw.Offset+node.Raw.Length)
		}
		pairs = append(pairs, pair)
	}
	if parseErr, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		// The highlight is a slice of the parser's input, so the difference of their capacities is its offset.
		at := min(max(cap(parser.Data())-cap(parseErr.Highlight), 0), len(withoutBOM))
		return nil, problemAt(withoutBOM, at, "is not valid TOML: "+parseErr.Message)
	}
	return pairs, parser.Error()
}

// problemAt returns an error that names the line of a byte offset.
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

// Set sets a top-level key to a string, or removes the key if value is "". It keeps every other byte.
func (f tomlFile) Set(content, key, value string) (string, error) {
	pairs, err := topLevelPairs(content)
	if err != nil {
		return "", err
	}
	i := indexOfKey(pairs, key)
	if i < 0 {
		if value == "" {
			return content, nil
		}
		return f.insert(content, pairs, key, value), nil
	}
	switch p := pairs[i]; {
	case indexOfKey(pairs[i+1:], key) >= 0:
		return "", problemAt(content, p.start, fmt.Sprintf("the key %q appears twice; keep one", key))
	case !p.isString:
		return "", problemAt(content, p.start,
			fmt.Sprintf(`%s is not a string; write it as %[1]s = "high", or remove it`, key))
	case value == "":
		return removePair(content, p), nil
	case p.value == value:
		return content, nil
	default:
		return content[:p.valueStart] + tomlString(value) + content[p.end:], nil
	}
}

// insert adds a line for the key just above the prompt, where render puts it, or else at the top of the file. The line
// ends as the file's first line does.
func (tomlFile) insert(content string, pairs []tomlPair, key, value string) string {
	at := len(content) - len(text.TrimBOM(content))
	if i := indexOfKey(pairs, promptKey); i > 0 && pairs[i].isString {
		at = pairs[i-1].end + strings.IndexByte(content[pairs[i-1].end:], '\n') + 1
	}
	line := tomlWordLine(key, value)
	if first, _, _ := strings.Cut(content, "\n"); strings.HasSuffix(first, "\r") {
		line = strings.Replace(line, "\n", "\r\n", 1)
	}
	return content[:at] + line + content[at:]
}

// removePair removes the pair's whole line, or only the pair if a comment follows it on that line.
func removePair(content string, p tomlPair) string {
	after := strings.TrimLeft(content[p.end:], " \t")
	if strings.HasPrefix(after, "#") {
		return content[:p.start] + after
	}
	_, after, _ = strings.Cut(after, "\n")
	return strings.TrimRight(content[:p.start], " \t") + after
}

// Rebuild returns a copy of the file that has only the allowed keys and a placeholder prompt, and the keys that it left
// out.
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
