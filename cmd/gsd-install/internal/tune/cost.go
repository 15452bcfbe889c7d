package tune

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"gsd-install/cmd/gsd-install/internal/usage"
	"gsd-install/cmd/gsd-install/internal/usage/prices"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// A costMeter works out what a trial has cost. It is safe for concurrent use.
type costMeter struct {
	disk store.Disk
	logs usage.Source
	// hasOwnPrices reports whether the user passed a price file. Those prices then win over the cost that the host
	// reports.
	hasOwnPrices bool
	warn         func(string)

	mutex sync.Mutex // guards book
	book  *prices.Book
}

// requestsOf returns the requests so far of the trial that started in dir at the given time.
func (c *costMeter) requestsOf(report host.Report, dir string, started time.Time) []host.Usage {
	if report.Requests != nil {
		return report.Requests
	}
	const clockSlack = 2 * time.Second
	log := usage.Read(c.disk.Fs, []usage.Source{c.logs}, started.Add(-clockSlack), func(int, int) {})
	var requests []host.Usage
	for _, r := range slices.DeleteFunc(log.Requests, func(r usage.Request) bool { return !store.IsInside(r.Dir, dir) }) {
		requests = append(requests, r.Usage())
	}
	return requests
}

// costOf returns the cost in dollars of the requests, or the host's own figure for them if it has one.
func (c *costMeter) costOf(requests []host.Usage, reported *float64) (total float64, err error) {
	if reported != nil && !c.hasOwnPrices {
		return *reported, nil
	}
	for _, request := range requests {
		dollars, err := c.price(request)
		if err != nil {
			return total, err
		}
		total += dollars
	}
	return total, nil
}

// price returns the cost of a request. A model that is not in the price list is counted as the most expensive other
// version of it, so that --max-cost still applies.
func (c *costMeter) price(request host.Usage) (float64, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	model := c.book.SimilarModel(request.Model)
	cost := c.book.Cost(model, request.Tokens, request.Billing)
	if !cost.IsPriced {
		return 0, fmt.Errorf("no price is known for %q, so --max-cost cannot be kept; give one with --prices", request.Model)
	}
	if model != request.Model {
		c.warn(fmt.Sprintf("no price is known for %s, so it is counted as %s; --prices can give one", request.Model, model))
	}
	return cost.Dollars, nil
}

// checkPriced returns an error if a request to the model would have no price.
func (c *costMeter) checkPriced(model resolver.Model) error {
	_, err := c.price(host.Usage{Model: model, Tokens: logs.Tokens{Input: 1, Output: 1}})
	return err
}

// areOtherModels reports whether two names are known to be of different models, as when the host has fallen back.
func (c *costMeter) areOtherModels(a, b resolver.Model) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	isKnown := func(model resolver.Model) bool {
		return model != "" && c.book.OwnNames[model] == "" && c.book.SimilarModel(model) == model && !c.hasOwnPrices
	}
	return isKnown(a) && isKnown(b) && host.PricedID(a) != host.PricedID(b)
}
