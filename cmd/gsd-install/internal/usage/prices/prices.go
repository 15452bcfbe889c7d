// Package prices works out what a request costs, from tables in the format of LiteLLM's price JSON.
package prices

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// list has the list prices that the hosts know. The script .ci/prices updates it.
//
//go:embed list.json
var list string

// announced has the prices of models that no host has a price for yet. It is kept by hand, and list wins over it.
//
//go:embed announced.json
var announced string

// List returns the built-in list prices, and the day on which they were read from the hosts.
func List() (table Table, date string) {
	// A test checks that both files parse.
	table, _ = Parse(announced)
	fromHosts, _ := Parse(list)
	maps.Copy(table, fromHosts)
	return table, gjson.Get(list, "_about.date").Str
}

// A Cost is what one request cost. The zero value is for a request that has no price.
type Cost struct {
	Dollars  float64
	IsPriced bool
	// GuessedFrom is the earlier model whose price stands in for that of a model which has none.
	GuessedFrom resolver.Model
}

// A Book works out the cost of requests. It uses the user's own table first, then the cost that the host logged, then
// the list prices, and last the list price of the model's forerunner. It is not safe for concurrent use.
type Book struct {
	user, list Table
	// Date is the day on which the list prices were read.
	Date string
	// OwnNames has the model that each of the user's own names stands for. It must be filled before Cost is called.
	OwnNames map[resolver.Model]resolver.Model
	cache    map[resolver.Model]entries
}

// entries has what a Book has for one spelling of a model. Each entry may be the zero value.
type entries struct {
	user, list, forerunner entry
	// isRegional reports whether the name is that of a Bedrock profile which costs more than the global one.
	isRegional bool
	isFree     bool
	// userHasRegion reports whether the user's entry is for a region, and so includes that surcharge.
	userHasRegion bool
}

// NewBook returns a Book with the list prices and the user's own table, which may be nil.
func NewBook(user Table) *Book {
	book := &Book{user: user, OwnNames: map[resolver.Model]resolver.Model{}, cache: map[resolver.Model]entries{}}
	book.list, book.Date = List()
	return book
}

func (b *Book) lookUp(name resolver.Model) entries {
	found, isCached := b.cache[name]
	if isCached {
		return found
	}
	found.user = b.user.find(name)
	found.list = b.list.find(cmp.Or(b.OwnNames[name], name))
	// A price for one region includes its surcharge, so it does not replace the list price of another.
	if hasRegion(found.user.name) && !hasRegion(name) && found.list.prices != nil {
		found.user = entry{}
	}
	if found.user.prices != nil && found.list.prices != nil {
		found.user.prices = found.user.prices.completedFrom(found.list.prices)
	}
	found.isFree = isFree(name)
	if found.list.prices == nil {
		found.forerunner, _ = b.list.forerunner(name)
	}
	// Bedrock began to charge more for a region with the models of version 4.5.
	found.isRegional = hasRegion(name) && compareVersions(name, "4-5") >= 0
	found.userHasRegion = hasRegion(found.user.name)
	b.cache[name] = found
	return found
}

// hasRegion reports whether the name is that of a Bedrock profile for one region.
func hasRegion(name resolver.Model) bool {
	region := host.ParseModel(name).Region
	return region != "" && region != "global"
}

// isFree reports whether the name is of a model that runs on the user's own machine, or of a reseller's free route.
func isFree(name resolver.Model) bool {
	provider, _, _ := strings.Cut(strings.ToLower(string(name)), "/")
	return slices.Contains([]string{"ollama", "lmstudio", "llama.cpp"}, provider) ||
		strings.HasSuffix(string(name), ":free")
}

// Cost returns a request's cost. It has no price if the model, or a class of tokens that the request used, has none.
func (b *Book) Cost(name resolver.Model, tokens logs.Tokens, billing logs.Billing) Cost {
	found := b.lookUp(name)
	if found.user.prices != nil {
		billing.IsRegional = (billing.IsRegional || found.isRegional) && !found.userHasRegion
		return found.user.prices.cost(tokens, billing)
	}
	billing.IsRegional = billing.IsRegional || found.isRegional
	switch {
	case billing.Logged > 0 && billing.Logged < maxCost:
		return Cost{Dollars: billing.Logged, IsPriced: true}
	case found.isFree:
		return Cost{IsPriced: true}
	case found.list.prices != nil:
		return found.list.prices.cost(tokens, billing)
	case found.forerunner.prices != nil:
		cost := found.forerunner.prices.cost(tokens, billing)
		cost.GuessedFrom = found.forerunner.name
		return cost
	}
	return Cost{}
}

// Faults describes, in sorted order, what is wrong with the user's entries for the models that Cost has been asked
// about.
func (b *Book) Faults() []string {
	var faults []string
	for _, found := range b.cache {
		if found.user.fault != "" {
			faults = append(faults, found.user.describeFault())
		}
	}
	slices.Sort(faults)
	return slices.Compact(faults)
}

// Unused returns the sorted names of the user's entries that are for no model that Cost has been asked about.
func (b *Book) Unused() []resolver.Model {
	unused := maps.Clone(b.user)
	for name := range b.cache {
		delete(unused, host.PricedID(name))
	}
	var names []resolver.Model
	for _, entries := range unused {
		if !strings.HasPrefix(string(entries[0].name), "_") { // such a key is a comment
			names = append(names, entries[0].name)
		}
	}
	slices.Sort(names)
	return names
}

// SimilarModel returns a model whose prices can stand in for those of the named one without counting too little. That
// is the model itself if it has a price. Otherwise it is the version of it with the most expensive output, or "" if
// there is none.
func (b *Book) SimilarModel(name resolver.Model) resolver.Model {
	if found := b.lookUp(name); found.user.prices != nil || found.list.prices != nil {
		return name
	}
	var costliest entry
	for _, other := range b.list.relatives(name) {
		if costliest.prices == nil || other.prices.base[output] >= costliest.prices.base[output] {
			costliest = other
		}
	}
	return costliest.name
}
