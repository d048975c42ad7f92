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
		switch {
		case r < 0x300:
			count++
		case unicode.In(r, unicode.Mn, unicode.Cf):
		case width.LookupRune(r).Kind() == width.EastAsianWide || width.LookupRune(r).Kind() == width.EastAsianFullwidth:
			count += 2
		default:
			count++
		}
	}
	return count
}

// widestColumn keeps one long cell from pushing all the other rows apart.
const widestColumn = 48

// table writes rows with their columns aligned. A cell that starts with an
// effect or a state gets its colour.
func (p *Printer) table(indent string, rows [][]string) {
	var widths []int
	for _, row := range rows {
		for c, cell := range row {
			if c == len(widths) {
				widths = append(widths, 0)
			}
			if w := columns(Harmless(cell)); w <= widestColumn {
				widths[c] = max(widths[c], w)
			}
		}
	}
	for _, row := range rows {
		for len(row) > 1 && row[len(row)-1] == "" {
			row = row[:len(row)-1]
		}
		format := indent
		for c, cell := range row {
			if format += effectStyle(cell) + "%s" + plain; c < len(row)-1 {
				format += strings.Repeat(" ", max(widths[c]-columns(Harmless(cell)), 0)+2)
			}
		}
		p.line(format, row...)
	}
}

func effectStyle(cell string) string {
	switch word, _, _ := strings.Cut(cell, " "); word {
	case "allow", "available":
		return green
	case "ask":
		return yellow
	case "deny", "disabled":
		return red
	default:
		return ""
	}
}
