package cli

import (
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// A row is one line of a table.
type row struct {
	style style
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
			widths[i] = max(widths[i], displaywidth.String(escapeUnsafe(cell)))
		}
	}
	return widths
}

// printTable prints the rows with their columns aligned, and indent before each line.
func (p *printer) printTable(indent string, rows []row) {
	widths := columnWidths(rows)
	for _, r := range rows {
		var line strings.Builder
		for i, cell := range r.cells {
			cell = escapeUnsafe(cell)
			line.WriteString(cell + strings.Repeat(" ", widths[i]-displaywidth.String(cell)) + columnGap)
		}
		p.printf(r.style, "%s%s", indent, strings.TrimRight(line.String(), " "))
	}
}

// fitToTerminal shortens cells until the table, indented by indent, fits the terminal. It shortens only the given
// columns, and changes the rows in place. Each column is shortened as far as it can be before the next one is. If the
// output is not a terminal, nothing is shortened.
//
// The explanations go first. Two names that differ are never cut so that they read the same.
func (p *printer) fitToTerminal(rows []row, indent int, explanations []int, names ...int) []row {
	if p.width == 0 {
		return rows
	}
	const minWidth = 12
	widths := columnWidths(rows)
	excess := indent + len(columnGap)*(len(widths)-1) - p.width
	for _, width := range widths {
		excess += width
	}
	for i, column := range slices.Concat(explanations, names) {
		width := max(widths[column]-excess, minWidth)
		for i >= len(explanations) && width < widths[column] && !staysDistinct(rows, column, width) {
			width++
		}
		if width >= widths[column] {
			continue
		}
		excess -= widths[column] - width
		for _, r := range rows {
			r.cells[column] = shorten(r.cells[column], width)
		}
	}
	return rows
}

// staysDistinct reports whether the cells of a column that differ still do when they are shortened to the width.
func staysDistinct(rows []row, column, width int) bool {
	wholeOf := map[string]string{}
	for _, r := range rows {
		short := shorten(r.cells[column], width)
		if whole, isTaken := wholeOf[short]; isTaken && whole != r.cells[column] {
			return false
		}
		wholeOf[short] = r.cells[column]
	}
	return true
}

// shorten returns a cell that has at most width characters. It cuts from the middle, because names often differ only at
// the end.
func shorten(cell string, width int) string {
	runes := []rune(escapeUnsafe(cell))
	if len(runes) <= width {
		return cell
	}
	end := width / 3
	return string(runes[:width-end-1]) + "…" + string(runes[len(runes)-end:])
}
