package source

import (
	"iter"
	"strings"
)

// ShellLines yields each line that a command's template runs, written as !`line`, after its offset.
func ShellLines(template string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for rest := template; ; {
			_, opened, found := strings.Cut(rest, "!`")
			line, after, closed := strings.Cut(opened, "`")
			if !found || !closed || line != "" && !yield(len(template)-len(opened), line) {
				return
			}
			rest = after
		}
	}
}
