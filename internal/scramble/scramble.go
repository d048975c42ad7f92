// Package scramble writes JSON in the many ways that people do, for property tests.
package scramble

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// layout is one person's way to write JSON.
type layout struct {
	rng       *rand.Rand
	eol, step string
	// brokenDepth is the depth down to which items have their own lines.
	brokenDepth int
	// noise is the chance, in a hundred, of a comment or a blank before a token.
	noise          int
	trailingCommas bool

	out             strings.Builder
	depth, comments int
}

// JSON returns the JSON with a random BOM, line ends, indent, line breaks,
// comments and trailing commas. Each comment has a number of its own.
func JSON(rng *rand.Rand, json string) string {
	l := &layout{
		rng:            rng,
		eol:            Pick(rng, "\n", "\n", "\r\n"),
		step:           Pick(rng, "  ", "    ", "\t", " ", "   ", ""),
		brokenDepth:    rng.IntN(5),
		noise:          Pick(rng, 0, 4, 25),
		trailingCommas: rng.IntN(3) == 0,
	}
	l.out.WriteString(Pick(rng, "", "", "\ufeff"))
	token := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\{env:\w+\}|[\w.]+|\S`)
	previous := ""
	for _, text := range token.FindAllString(json, -1) {
		l.write(previous, text)
		previous = text
	}
	return l.out.String() + Pick(rng, "", l.eol, l.eol, " // end")
}

// Pick returns one of the options.
func Pick[T any](rng *rand.Rand, options ...T) T { return options[rng.IntN(len(options))] }

func opens(token string) bool { return token == "{" || token == "[" }

// write adds a token, with what goes between it and the previous one.
func (l *layout) write(previous, token string) {
	closes := token == "}" || token == "]"
	startsLine := l.depth <= l.brokenDepth && (opens(previous) != closes || previous == ",")
	if closes {
		l.depth--
		if l.trailingCommas && !opens(previous) && l.rng.IntN(4) > 0 {
			l.out.WriteString(",")
		}
	}
	newline := l.eol + strings.Repeat(l.step, l.depth)
	if l.rng.IntN(100) < l.noise {
		l.writeNoise(newline)
	}
	if startsLine {
		l.out.WriteString(newline)
	} else if previous == "," || previous == ":" {
		l.out.WriteString(" ")
	}
	l.out.WriteString(token)
	if opens(token) {
		l.depth++
	}
}

func (l *layout) writeNoise(newline string) {
	l.comments++
	l.out.WriteString(Pick(l.rng,
		fmt.Sprintf(" // note %d, ]%s", l.comments, newline),
		fmt.Sprintf(` /* "%d", */`, l.comments),
		fmt.Sprintf("/* %d%s */", l.comments, newline),
		fmt.Sprintf("%s// %d%s", newline, l.comments, l.eol),
		" ",
		newline,
	))
}
