package report

import (
	"strings"

	"ocvet/internal/words"
)

// These keep a page well under the 1 MiB that a job summary may have.
const (
	mostListed  = 100
	longestCode = 1000
)

// code puts text in a code span, where Markdown and HTML, links and mentions
// are all plain text.
func code(text string) string {
	if len(text) > longestCode {
		text = strings.ToValidUTF8(text[:longestCode], "") + "…"
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if text == "" || len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func codes(texts []string) string {
	spans := make([]string, len(texts))
	for i, text := range texts {
		spans[i] = code(text)
	}
	return words.List(spans)
}
