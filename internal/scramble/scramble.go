// Package scramble writes JSON in the many ways that people do, for property tests.
package scramble

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

var token = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\{env:\w+\}|[\w.]+|\S`)

// JSON returns the JSON with a random BOM, line ends, indent, line breaks,
// comments and trailing commas. Each comment has a number of its own.
func JSON(rng *rand.Rand, json string) string {
	pick := func(options ...string) string { return options[rng.IntN(len(options))] }
	eol, step := pick("\n", "\n", "\r\n"), pick("  ", "    ", "\t", " ", "   ", "")
	brokenDepth, noise, trailing := rng.IntN(5), []int{0, 4, 25}[rng.IntN(3)], rng.IntN(3) == 0

	var out strings.Builder
	out.WriteString(pick("", "", "\ufeff"))
	depth, comments, previous := 0, 0, ""
	for _, text := range token.FindAllString(json, -1) {
		closes, afterOpen := text == "}" || text == "]", previous == "{" || previous == "["
		broken := depth <= brokenDepth && (afterOpen != closes || previous == ",")
		if closes {
			if depth--; trailing && !afterOpen && rng.IntN(4) > 0 {
				out.WriteString(",")
			}
		}
		newline := eol + strings.Repeat(step, depth)
		if rng.IntN(100) < noise {
			comments++
			out.WriteString(pick(fmt.Sprintf(" // note %d, ]", comments)+newline, fmt.Sprintf(` /* "%d", */`, comments),
				fmt.Sprintf("/* %d%s */", comments, newline), newline+fmt.Sprintf("// %d", comments)+eol, " ", newline))
		}
		if broken {
			out.WriteString(newline)
		} else if previous == "," || previous == ":" {
			out.WriteString(" ")
		}
		if out.WriteString(text); text == "{" || text == "[" {
			depth++
		}
		previous = text
	}
	return out.String() + pick("", eol, eol, " // end")
}
