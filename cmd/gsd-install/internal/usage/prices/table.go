package prices

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// A Table has the entries of a price file, by the host.PricedID of their names.
type Table map[resolver.Model][]entry

// An entry is one model of a price file.
type entry struct {
	name resolver.Model
	// prices is nil if the entry cannot be used. fault says why, or else which of its prices is ignored.
	prices *model
	fault  string
}

var errNotPrices = errors.New("is not LiteLLM's price JSON: an object of models, each with input_cost_per_token")

// Parse parses a price file. It returns an error if the content is not JSON, or has no entry that can be used.
func Parse(content string) (Table, error) {
	content = text.TrimBOM(content)
	if !text.IsJSON(content) {
		return nil, syntaxError(content)
	}
	if !gjson.Parse(content).IsObject() {
		return nil, errNotPrices
	}
	const maxEntries = 100_000
	entries := 0
	table := Table{}
	err := errNotPrices
	isUsable := false
	for name, value := range gjson.Parse(content).ForEach {
		if entries++; entries > maxEntries {
			return nil, fmt.Errorf("has more than %d models", maxEntries)
		}
		next := readEntry(resolver.Model(strings.TrimSpace(name.Str)), value)
		id := host.PricedID(next.name)
		table[id] = append(table[id], next)
		isUsable = isUsable || next.prices != nil
		if next.fault != "" && value.IsObject() {
			err = fmt.Errorf("%w; %s", errNotPrices, next.describeFault())
		}
	}
	if !isUsable {
		return nil, err
	}
	return table, nil
}

func syntaxError(content string) error {
	var value json.RawMessage
	if broken, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(content), &value)); ok {
		line := 1 + strings.Count(content[:max(broken.Offset-1, 0)], "\n")
		return fmt.Errorf("%w; line %d: %w", errNotPrices, line, broken)
	}
	return errNotPrices
}

func readEntry(name resolver.Model, value gjson.Result) entry {
	result := entry{name: name}
	for key, price := range value.ForEach {
		if _, isValid := readPrice(price); !isValid && price.Type != gjson.Null && isRateKey(key.Str) {
			result.fault = fmt.Sprintf(
				"%.80s is %.40s, which is no number of dollars from 0 to %g",
				key.Str,
				price.Raw,
				maxPrice,
			)
		}
	}
	if _, hasInput := readPrice(value.Get(rateKeys()[input])); hasInput {
		result.prices = readModel(value)
		if !value.Get(rateKeys()[output]).Exists() {
			result.fault = cmp.Or(result.fault, "it has no "+rateKeys()[output])
		}
	} else {
		result.fault = cmp.Or(result.fault, "it has no "+rateKeys()[input])
	}
	return result
}

func isRateKey(key string) bool {
	keys := rateKeys()
	return slices.ContainsFunc(keys[:], func(rate string) bool { return strings.HasPrefix(key, rate) })
}

func (e entry) describeFault() string { return fmt.Sprintf("in the entry %.200q, %s", e.name, e.fault) }

// find returns the entry for a model under any spelling, or the zero value if there is none. Of several it prefers one
// that can be used, then one of the same region, then the same spelling, and then the plainest name.
func (t Table) find(name resolver.Model) entry {
	// What a model costs on the user's own machine says nothing of what it costs elsewhere.
	entries := slices.DeleteFunc(
		slices.Clone(t[host.PricedID(name)]),
		func(e entry) bool { return isFree(e.name) != isFree(name) },
	)
	if len(entries) == 0 {
		return entry{}
	}
	wanted := host.ParseModel(name)
	distance := func(e entry) int {
		spelling := host.ParseModel(e.name)
		switch {
		case e.prices == nil:
			return 5
		case strings.EqualFold(string(e.name), string(name)):
			return 0
		case spelling.Region != wanted.Region && spelling.Region != "":
			return 4
		case spelling.Region != wanted.Region:
			return 3
		case !strings.EqualFold(spelling.Provider, wanted.Provider):
			return 2
		}
		return 1
	}
	return slices.MinFunc(entries, func(a, b entry) int {
		return cmp.Or(distance(a)-distance(b), len(a.name)-len(b.name), cmp.Compare(a.name, b.name))
	})
}

// splitVersion returns a model's ID without its numbers, and the numbers.
func splitVersion(id resolver.Model) (family string, version []int) {
	isNoDigit := func(r rune) bool { return r < '0' || r > '9' }
	for number := range strings.FieldsFuncSeq(string(id), isNoDigit) {
		part, _ := strconv.Atoi(number) // one that is too large is the largest
		version = append(version, part)
	}
	words := strings.FieldsFunc(string(id), func(r rune) bool { return !isNoDigit(r) || r == '-' })
	return strings.Join(words, "-"), version
}

// relatives returns the usable entries whose names differ from the model's only in their version, the oldest first.
func (t Table) relatives(name resolver.Model) []entry {
	family, _ := splitVersion(host.PricedID(name))
	if host.IsARN(name) && host.ParseModel(name).Name == resolver.Model(path.Base(string(name))) {
		return nil // a profile's name is random
	}
	var found []entry
	for id := range t {
		if other, _ := splitVersion(id); other == family {
			if relative := t.find(id); relative.prices != nil {
				found = append(found, relative)
			}
		}
	}
	slices.SortFunc(found, func(a, b entry) int { return compareVersions(a.name, b.name) })
	return found
}

func compareVersions(a, b resolver.Model) int {
	_, first := splitVersion(host.PricedID(a))
	_, second := splitVersion(host.PricedID(b))
	return slices.Compare(first, second)
}

// forerunner returns the entry of the newest earlier version of the model, and reports whether there is one.
func (t Table) forerunner(name resolver.Model) (entry, bool) {
	for _, relative := range slices.Backward(t.relatives(name)) {
		if compareVersions(relative.name, name) < 0 {
			return relative, true
		}
	}
	return entry{}, false
}
