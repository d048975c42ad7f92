// Package report writes results as text, JSON, SARIF, GitHub annotations and
// Markdown. Text from checked files stays text in all of them.
package report

import (
	"bufio"
	"io"
	"strings"

	"ocvet/internal/finding"
)

// Printer writes output. Its first error is kept for Flush.
type Printer struct {
	out    *bufio.Writer
	colour bool
	quoter finding.Quoter
	// private holds what to mask in each file that has been quoted.
	private finding.Quoter
}

// New returns a printer.
func New(w io.Writer, colour bool) *Printer {
	return &Printer{
		out:     bufio.NewWriterSize(w, 64<<10),
		colour:  colour,
		quoter:  finding.Quoter{},
		private: finding.Quoter{Private: true},
	}
}

// Flush ends the output.
func (p *Printer) Flush() error { return p.out.Flush() }

// The styles, as a terminal's escape codes.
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
		rest, isArgument := strings.CutPrefix(format[at:], "%s")
		if isArgument {
			p.raw(Harmless(args[0]))
			args = args[1:]
		} else {
			rest = p.style(rest)
		}
		format = rest
	}
	p.raw(format)
	p.raw("\n")
}

// style writes the style that a format starts with, if there is to be colour, and returns the rest.
func (p *Printer) style(format string) string {
	end := strings.IndexByte(format, 'm') + 1
	if p.colour {
		p.raw(format[:end])
	}
	return format[end:]
}

// Line writes one line of plain text.
func (p *Printer) Line(text string) { p.line("%s", text) }

func (p *Printer) warnings(texts []string) {
	for _, text := range texts {
		p.line(yellow+"warning:"+plain+" %s", text)
	}
}
