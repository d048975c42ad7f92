// Package report writes results as text, JSON, SARIF, GitHub annotations and
// Markdown. Text from checked files stays text in all of them.
package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"ocvet/internal/finding"
)

// Printer writes output. Its first error is kept for Flush.
type Printer struct {
	out    *bufio.Writer
	colour bool
	quoter finding.Quoter
}

// New returns a printer.
func New(w io.Writer, colour bool) *Printer {
	return &Printer{bufio.NewWriterSize(w, 64<<10), colour, finding.Quoter{}}
}

// Flush ends the output.
func (p *Printer) Flush() error { return p.out.Flush() }

const (
	bold   = "\x1b[1m"
	faint  = "\x1b[2m"
	red    = "\x1b[31m"
	green  = "\x1b[32m"
	yellow = "\x1b[33m"
	cyan   = "\x1b[36m"
	plain  = "\x1b[0m"
)

func (p *Printer) raw(text string) { _, _ = p.out.WriteString(text) } // Flush reports it

// line writes a format with each %s replaced by an argument made harmless.
// Only the format can hold styles.
func (p *Printer) line(format string, args ...string) {
	for {
		at := strings.IndexAny(format, "%\x1b")
		if at < 0 {
			break
		}
		p.raw(format[:at])
		if format = format[at:]; format[0] == '%' {
			p.raw(Harmless(args[0]))
			format, args = format[len("%s"):], args[1:]
			continue
		}
		end := strings.IndexByte(format, 'm') + 1
		if p.colour {
			p.raw(format[:end])
		}
		format = format[end:]
	}
	p.raw(format)
	p.raw("\n")
}

// Line writes one line of plain text.
func (p *Printer) Line(text string) { p.line("%s", text) }

func (p *Printer) warnings(texts []string) {
	for _, text := range texts {
		p.line(yellow+"warning:"+plain+" %s", text)
	}
}

// isActive reports whether a character could steer a terminal, or reorder what it shows.
func isActive(r rune) bool {
	return r < ' ' || r >= 0x7f && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029' || r == utf8.RuneError)
}

// Harmless escapes what a terminal or a CI runner would take for a command.
func Harmless(text string) string {
	if strings.ContainsFunc(text, isActive) {
		var out strings.Builder
		for _, r := range text {
			if isActive(r) {
				out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
			} else {
				out.WriteRune(r)
			}
		}
		text = out.String()
	}
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, "::", `\::`, 1)
	}
	return strings.ReplaceAll(text, "##[", `##\[`)
}

// JSON writes a value as one indented object.
func JSON[T any](p *Printer, value *T) error {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// Both can stand only inside strings, where an escape means the same.
	text := bytes.ReplaceAll(buffer.Bytes(), []byte("##["), []byte(`##\u005b`))
	for {
		at := bytes.IndexFunc(text, func(r rune) bool { return r != '\n' && isActive(r) })
		if at < 0 {
			_, err := p.out.Write(text)
			return err
		}
		r, size := utf8.DecodeRune(text[at:])
		p.raw(fmt.Sprintf(`%s\u%04x`, text[:at], r))
		text = text[at+size:]
	}
}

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
