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
// columns, the widest first, and changes the rows in place. If the output is not a terminal, nothing is shortened.
func (p *printer) fitToTerminal(rows []row, indent int, columns ...int) []row {
	if p.width == 0 {
		return rows
	}
	width := p.width - indent
	const minWidth = 8
	widths := columnWidths(rows)
	total := len(columnGap) * (len(widths) - 1)
	for _, columnWidth := range widths {
		total += columnWidth
	}
	for ; total > width && len(columns) > 0; total-- {
		widest := slices.MaxFunc(columns, func(a, b int) int { return widths[a] - widths[b] })
		if widths[widest] > minWidth {
			widths[widest]--
		}
	}
	for _, r := range rows {
		for _, column := range columns {
			if runes := []rune(escapeUnsafe(r.cells[column])); len(runes) > widths[column] {
				// Cut from the middle, because names often differ only at the end.
				end := widths[column] / 3
				r.cells[column] = string(runes[:widths[column]-end-1]) + "…" + string(runes[len(runes)-end:])
			}
		}
	}
	return rows
}
