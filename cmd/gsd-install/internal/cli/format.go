package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// describeLevelCounts returns a summary such as "2 high, 1 low", from the highest level down. A key may also be a
// host.Follows, for the agents that have no level of their own.
func describeLevelCounts(counts map[resolver.Effort]int) string {
	var totals []string
	byRank := func(a, b resolver.Effort) int { return cmp.Or(b.Rank()-a.Rank(), cmp.Compare(a, b)) }
	for _, level := range slices.SortedFunc(maps.Keys(counts), byRank) {
		label := string(level)
		switch host.Follows(level) {
		case host.TheSession, host.Follows(resolver.Inherit):
			label = "at the session's level"
		case host.ModelsDefault:
			label = "at the model's default"
		case host.Nothing:
			label = "on a model that takes no effort"
		}
		totals = append(totals, fmt.Sprintf("%d %s", counts[level], label))
	}
	return strings.Join(totals, ", ")
}

func underscoresToSpaces[T ~string](word T) string { return strings.ReplaceAll(string(word), "_", " ") }

// pluralize returns the count and the noun, as in "1 file" or "2 files".
func pluralize(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// formatDollars formats an amount of money. Less than a cent gets more digits, so that it does not look like zero.
func formatDollars(amount float64) string {
	if amount > 0 && amount < 0.01 {
		return fmt.Sprintf("$%.4f", amount)
	}
	return fmt.Sprintf("$%.2f", amount)
}

// hostTitles returns the titles of the hosts for which include returns true, joined by commas.
func hostTitles(include func(*host.Host) bool) string {
	var titles []string
	for _, h := range hosts.All() {
		if include(h) {
			titles = append(titles, h.Title)
		}
	}
	return strings.Join(titles, ", ")
}
