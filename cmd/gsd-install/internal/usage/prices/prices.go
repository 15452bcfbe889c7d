// Package prices works out what a request costs, from tables in the format of LiteLLM's price JSON.
package prices

import (
	_ "embed"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/logs"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// list has the list prices. The script .ci/prices updates it.
//
//go:embed list.json
var list string

// A Table maps the name of a model to its prices.
type Table map[resolver.Model]*model

// List returns the built-in list prices, which come from the hosts, and the day on which they were read.
func List() (table Table, date string) {
	table, _ = Parse(list) // a test checks that the list parses
	return table, gjson.Get(list, "_about.date").Str
}

// Parse parses a price file. It returns an error if the content is not JSON, or has no entry with an input price.
func Parse(content string) (Table, error) {
	content = text.TrimBOM(content)
	if !text.IsJSON(content) {
		return nil, errNotPrices
	}
	table := Table{}
	for name, entry := range gjson.Parse(content).ForEach {
		if entry.Get("input_cost_per_token").Type == gjson.Number {
			table[resolver.Model(name.Str)] = readModel(entry)
		}
	}
	if len(table) == 0 {
		return nil, errNotPrices
	}
	return table, nil
}

var errNotPrices = errors.New("is not LiteLLM's price JSON: an object of models, each with input_cost_per_token")

// A Book works out the cost of requests. It uses the user's own table first, then the cost that the host logged, and
// last the list prices. It is not safe for concurrent use.
type Book struct {
	user, list Table
	// Date is the day on which the list prices were read.
	Date  string
	cache map[resolver.Model]entries
}

// entries has a model's entry in each of a Book's tables. Either may be nil.
type entries struct{ user, list *model }

// NewBook returns a Book with the list prices and the user's own table, which may be nil.
func NewBook(user Table) *Book {
	book := &Book{user: user, cache: map[resolver.Model]entries{}}
	book.list, book.Date = List()
	return book
}

// Cost returns a request's cost in dollars. isPriced is false if the model, or a class of tokens that the request used,
// has no price.
func (b *Book) Cost(name resolver.Model, tokens logs.Tokens, billing logs.Billing) (dollars float64, isPriced bool) {
	found, isCached := b.cache[name]
	if !isCached {
		found = entries{user: b.user.find(name), list: b.list.find(name)}
		b.cache[name] = found
	}
	switch {
	case found.user != nil:
		return found.user.cost(tokens, billing)
	case billing.Logged > 0:
		return billing.Logged, true
	case found.list != nil:
		return found.list.cost(tokens, billing)
	}
	return 0, false
}

// SimilarModel returns a model whose prices can be used to estimate the cost of the named one. That is the model itself
// if it has a price. Otherwise it is the listed model with the most expensive output among those whose names differ
// only in their version, or "" if there is none.
func (b *Book) SimilarModel(name resolver.Model) (costliest resolver.Model) {
	if b.user.find(name) != nil || b.list.find(name) != nil {
		return name
	}
	version := regexp.MustCompile(`[-.][0-9]+`)
	family := func(name resolver.Model) string { return version.ReplaceAllString(string(name), "") }
	for _, other := range slices.Sorted(maps.Keys(b.list)) {
		if family(other) != family(name) {
			continue
		}
		if costliest == "" || b.list[other].base[output] >= b.list[costliest].base[output] {
			costliest = other
		}
	}
	return costliest
}

// find returns a model's entry, or nil if it has none. It tries the name as it is, and then without what gateways and
// clouds add to it: a provider or region in front, and a date, a version or a context size at the end.
func (t Table) find(name resolver.Model) *model {
	affixes := regexp.MustCompile(
		`^.*/|^([a-z]+\.)*(anthropic|openai)\.|([-@]\d{8}|-\d{4}-\d\d-\d\d)?(-v\d(:\d)?)?(\[.*)?$`,
	)
	bare := affixes.ReplaceAllString(strings.ToLower(string(name)), "")
	for _, spelling := range []string{string(name), bare, strings.ReplaceAll(bare, ".", "-")} {
		for _, provider := range []string{"", "anthropic/", "openai/"} {
			if found := t[resolver.Model(provider+spelling)]; found != nil {
				return found
			}
		}
	}
	return nil
}
