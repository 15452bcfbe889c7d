package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A row is one line of a table.
type row struct {
	tint  tint
	cells []string
}

const columnGap = "  "

func columnWidths(rows []row) []int {
	var widths []int
	for _, r := range rows {
		for i, cell := range r.cells {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], displaywidth.String(printable(cell)))
		}
	}
	return widths
}

func (p *printer) table(indent string, rows []row) {
	widths := columnWidths(rows)
	for _, r := range rows {
		var line strings.Builder
		for i, cell := range r.cells {
			cell = printable(cell)
			line.WriteString(cell + strings.Repeat(" ", widths[i]-displaywidth.String(cell)) + columnGap)
		}
		p.say(r.tint, "%s%s", indent, strings.TrimRight(line.String(), " "))
	}
}

// squeeze shortens the widest of the named columns until the table fits the terminal. Piped, nothing is cut.
func (p *printer) squeeze(rows []row, indent int, columns ...int) []row {
	if p.width == 0 {
		return rows
	}
	width := p.width - indent
	const narrowest = 8
	widths := columnWidths(rows)
	total := len(columnGap) * (len(widths) - 1)
	for _, each := range widths {
		total += each
	}
	for ; total > width && len(columns) > 0; total-- {
		widest := slices.MaxFunc(columns, func(a, b int) int { return widths[a] - widths[b] })
		widths[widest] = max(widths[widest]-1, min(narrowest, widths[widest]))
	}
	for _, r := range rows {
		for _, column := range columns {
			if runes := []rune(printable(r.cells[column])); len(runes) > widths[column] {
				// Names tend to differ at their ends as much as at their starts.
				end := widths[column] / 3
				r.cells[column] = string(runes[:widths[column]-end-1]) + "…" + string(runes[len(runes)-end:])
			}
		}
	}
	return rows
}

// describeLevels gives totals from the highest level down.
func describeLevels(counts map[resolver.Effort]int) string {
	var totals []string
	byRank := func(a, b resolver.Effort) int { return cmp.Or(b.Rank()-a.Rank(), cmp.Compare(a, b)) }
	for _, level := range slices.SortedFunc(maps.Keys(counts), byRank) {
		words := string(level)
		switch host.Follows(level) {
		case host.TheSession, host.Follows(resolver.Inherit):
			words = "at the session's level"
		case host.ModelsDefault:
			words = "at the model's default"
		case host.Nothing:
			words = "on a model that takes no effort"
		}
		totals = append(totals, fmt.Sprintf("%d %s", counts[level], words))
	}
	return strings.Join(totals, ", ")
}

func spaced[T ~string](word T) string { return strings.ReplaceAll(string(word), "_", " ") }

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// dollars shows less than a cent with more digits, so that it is not taken for nothing.
func dollars(amount float64) string {
	if amount > 0 && amount < 0.01 {
		return fmt.Sprintf("$%.4f", amount)
	}
	return fmt.Sprintf("$%.2f", amount)
}
