package report

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// columns returns how wide a text is on a terminal.
func columns(text string) int {
	count := 0
	for _, r := range text {
		count += columnsOf(r)
	}
	return count
}

func columnsOf(r rune) int {
	const firstCombiningMark = 0x300
	if r < firstCombiningMark {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// widestColumn keeps one long cell from pushing all the other rows apart.
const widestColumn = 48

// table writes rows with their columns aligned. A cell that starts with an
// effect, a state or a verdict gets its colour.
func (p *Printer) table(indent string, rows [][]string) {
	widths := columnWidths(rows)
	for _, row := range rows {
		for len(row) > 1 && row[len(row)-1] == "" {
			row = row[:len(row)-1]
		}
		format := indent
		for i, cell := range row {
			format += effectStyle(cell) + "%s" + plain
			if i < len(row)-1 {
				format += strings.Repeat(" ", max(widths[i]-columns(Harmless(cell)), 0)+2)
			}
		}
		p.line(format, row...)
	}
}

func columnWidths(rows [][]string) []int {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if needed := columns(Harmless(cell)); needed <= widestColumn {
				widths[i] = max(widths[i], needed)
			}
		}
	}
	return widths
}

func effectStyle(cell string) string {
	word, _, _ := strings.Cut(cell, " ")
	switch word {
	case "allow", "available", string(passes):
		return green
	case "ask", string(incomplete):
		return yellow
	case "deny", "disabled", string(fails), string(troubled):
		return red
	default:
		return ""
	}
}
