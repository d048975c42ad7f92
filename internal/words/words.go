// Package words holds the bits of English that messages share.
package words

import (
	"fmt"
	"strconv"
	"strings"
)

// Count writes a number with its noun, as in "1 rule" or "2 rules".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// listed is how many items a list names before it counts the rest.
const listed = 8

// List joins items, as in "a, b and c".
func List(items []string) string {
	if len(items) > listed+1 {
		items = append(items[:listed:listed], fmt.Sprintf("%d more", len(items)-listed))
	}
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// Quoted is List with each item in quotes.
func Quoted(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items[:min(len(items), listed+1)] {
		quoted[i] = strconv.Quote(item)
	}
	return List(quoted)
}
