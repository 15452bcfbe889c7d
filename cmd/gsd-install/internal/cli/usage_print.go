package cli

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gsd-install/cmd/gsd-install/internal/usage"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// printUsage prints the text output of usage: a table for each host, a legend, the advice and the total.
func (a *app) printUsage(ws *workspace.Workspace, result usage.Summary, query usage.Query) {
	if len(result.Rows) == 0 {
		a.printf(plain, "Found no requests in %s. Looked in:", pluralize(result.Files, "log"))
		for _, dir := range result.SearchedDirs {
			a.printf(plain, "  %s", dir)
		}
		return
	}
	var hostOrder []resolver.Runtime
	for _, r := range result.Rows {
		if !slices.Contains(hostOrder, r.Host) {
			hostOrder = append(hostOrder, r.Host)
		}
	}
	for _, host := range hostOrder {
		a.printf(bold, "%s", hosts.ForRuntime(host).Title)
		hostRows := slices.DeleteFunc(slices.Clone(result.Rows), func(r usage.Row) bool { return r.Host != host })
		a.printUsageTable(hostRows, query, result.Cost)
		a.printf(plain, "")
	}
	a.printf(plain, "A spawn is one start of an agent, and EACH is its cost. IN and OUT are tokens.")
	if slices.ContainsFunc(result.Rows, func(r usage.Row) bool { return r.Agent == logs.Main }) {
		a.printf(plain, "%s is your session itself, with the skills that you use in it.", logs.Main)
	}
	if slices.ContainsFunc(result.Rows, func(r usage.Row) bool { return r.OffPolicy }) {
		a.printf(yellow, "* is not the effort or the model that your config gives today.")
	}
	a.printChanges(result.Changes)
	a.printSuggestions(ws, result, query)
	a.printSessions(result)
	a.printTotal(result, query)
}

func (a *app) printTotal(result usage.Summary, query usage.Query) {
	basis := "an estimate at the list prices of " + result.PricesDate
	if query.PriceFile != "" {
		basis = "an estimate at your prices, or else at list prices"
	}
	a.printf(plain, "")
	for _, model := range slices.Sorted(maps.Keys(result.Guessed)) {
		a.printf(yellow, "~ is a guess: "+guessFormat+".", model, result.Guessed[model])
	}
	if len(result.Unpriced) == 0 {
		a.printf(bold, "Total: %s, %s", formatDollars(result.Cost), basis)
		return
	}
	unpriced := strings.Join(resolver.Strings(result.Unpriced), ", ")
	a.printf(yellow, "No price is known for %s; --prices FILE can give one.", unpriced)
	a.printf(bold, "Total: at least %s, %s", formatDollars(result.Cost), basis)
}

// printUsageTable prints the rows of one host. total is the cost on all hosts, against which each row's share is drawn.
func (a *app) printUsageTable(hostRows []usage.Row, query usage.Query, total float64) {
	var heading []string
	var shortenable []int
	for i, dimension := range query.By {
		heading = append(heading, strings.ToUpper(string(dimension)))
		if dimension != usage.ByEffort && dimension != usage.ByDay {
			shortenable = append(shortenable, i)
		}
	}
	heading = append(heading, "SPAWNS", "REQS", "IN", "OUT", "COST", "EACH", "SHARE")
	rows := []row{{bold, heading}}
	// The mark of a row that is off policy goes on its effort, or on its first cell if there is no such column.
	markedColumn := max(slices.Index(query.By, usage.ByEffort), 0)
	for _, r := range hostRows {
		line := row{}
		for _, dimension := range query.By {
			cell := r.Of(dimension)
			if dimension == usage.ByModel {
				cell = strings.TrimPrefix(cell, string(r.Host)+"-")
			}
			line.cells = append(line.cells, cmp.Or(cell, "-"))
		}
		if r.OffPolicy {
			line.style = yellow
			line.cells[markedColumn] += "*"
		}
		for _, count := range []int64{int64(r.Spawns), int64(r.Requests), logs.TotalInput(r.Tokens), r.Output} {
			line.cells = append(line.cells, formatCount(count))
		}
		line.cells = append(line.cells, formatCost(r, 1), formatCost(r, r.Spawns), a.shareBar(r.KnownCost, total))
		rows = append(rows, line)
	}
	a.printTable("", a.fitToTerminal(rows, 0, nil, shortenable...))
}

// formatCost returns a row's cost divided by divisor. The result starts with ">" if only some of the requests have a
// price, and is "-" if none has. A "~" marks a guess.
func formatCost(r usage.Row, divisor int) string {
	cost := formatDollars(r.KnownCost / float64(max(divisor, 1)))
	if r.IsGuess {
		cost = "~" + cost
	}
	switch {
	case r.Cost != nil:
		return cost
	case r.KnownCost > 0:
		return ">" + cost
	}
	return "-"
}

// shareBar returns a bar whose length shows part as a share of whole. It is drawn with block characters on a terminal,
// to an eighth of a cell, and with "#" otherwise.
func (a *app) shareBar(part, whole float64) string {
	const cells = 8
	eighths := int(8 * cells * part / max(whole, math.SmallestNonzeroFloat64))
	if !isTerminal(a.stdout) {
		return strings.Repeat("#", (eighths+4)/8)
	}
	partialBlocks := []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
	return strings.Repeat("█", eighths/8) + partialBlocks[eighths%8]
}

// formatCount returns a count in at most four characters, as in 950, 1.2k or 34M.
func formatCount(count int64) string {
	value := float64(count)
	for _, unit := range []string{"", "k", "M", "B", "T"} {
		switch {
		case value < 9.95 && unit != "":
			return fmt.Sprintf("%.1f%s", value, unit)
		case value < 999.5:
			return fmt.Sprintf("%.0f%s", value, unit)
		}
		value /= 1000
	}
	return strconv.FormatInt(count, 10)
}

const guessFormat = "%s has no list price, and is counted as %s"
