// Package prices says what a request costs, from a table in the form of LiteLLM's price JSON.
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

// list is renewed by .ci/prices.
//
//go:embed list.json
var list string

// A Table has each model's prices, by its name.
type Table map[resolver.Model]*model

// List gives the list prices that the hosts know, and the day on which they were read.
func List() (table Table, date string) {
	table, _ = Parse(list) // a test reads it
	return table, gjson.Get(list, "_about.date").Str
}

// Parse reads a price file.
func Parse(content string) (Table, error) {
	content = text.TrimBOM(content)
	if !text.IsJSON(content) {
		content = ""
	}
	table := Table{}
	for name, entry := range gjson.Parse(content).ForEach {
		if entry.Get("input_cost_per_token").Type == gjson.Number {
			table[resolver.Model(name.Str)] = readModel(entry)
		}
	}
	if len(table) == 0 {
		return nil, errors.New("is not LiteLLM's price JSON: an object of models, each with input_cost_per_token")
	}
	return table, nil
}

// A Book prices requests: by the user's own table, else as the host has logged, else at list prices. It is not for
// concurrent use.
type Book struct {
	own, list Table
	// Date is that of the list prices.
	Date  string
	found map[resolver.Model][2]*model
}

// NewBook takes the user's own table, which may be nil.
func NewBook(own Table) *Book {
	book := &Book{own: own, found: map[resolver.Model][2]*model{}}
	book.list, book.Date = List()
	return book
}

// Cost says false if the model, or a class of tokens that the request used, has no price.
func (b *Book) Cost(name resolver.Model, tokens logs.Tokens, billing logs.Billing) (dollars float64, isPriced bool) {
	found, isKnown := b.found[name]
	if !isKnown {
		found = [2]*model{b.own.find(name), b.list.find(name)}
		b.found[name] = found
	}
	switch own, listed := found[0], found[1]; {
	case own != nil:
		return own.cost(tokens, billing)
	case billing.Logged > 0:
		return billing.Logged, true
	case listed != nil:
		return listed.cost(tokens, billing)
	}
	return 0, false
}

// StandIn gives the model itself if it has a price. Otherwise it gives the dearest one whose name differs only in its
// version, or "".
func (b *Book) StandIn(name resolver.Model) (dearest resolver.Model) {
	if b.own.find(name) != nil || b.list.find(name) != nil {
		return name
	}
	version := regexp.MustCompile(`[-.][0-9]+`)
	family := func(name resolver.Model) string { return version.ReplaceAllString(string(name), "") }
	for _, other := range slices.Sorted(maps.Keys(b.list)) {
		if family(other) == family(name) && (dearest == "" || b.list[other].usual[output] >= b.list[dearest].usual[output]) {
			dearest = other
		}
	}
	return dearest
}

// find tries the name as it is, and then without what gateways and clouds put around it.
func (t Table) find(name resolver.Model) *model {
	wrapping := regexp.MustCompile(
		`^.*/|^([a-z]+\.)*(anthropic|openai)\.|([-@]\d{8}|-\d{4}-\d\d-\d\d)?(-v\d(:\d)?)?(\[.*)?$`,
	)
	bare := wrapping.ReplaceAllString(strings.ToLower(string(name)), "")
	for _, spelling := range []string{string(name), bare, strings.ReplaceAll(bare, ".", "-")} {
		for _, provider := range []string{"", "anthropic/", "openai/"} {
			if found := t[resolver.Model(provider+spelling)]; found != nil {
				return found
			}
		}
	}
	return nil
}
