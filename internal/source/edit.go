package source

import (
	"cmp"
	"slices"
	"strings"
)

// Edit replaces a span with new text.
type Edit struct {
	Span
	New string
}

// Insert is the edit that adds text at an offset.
func Insert(f *File, offset int, text string) Edit { return Edit{Span{f, offset, offset}, text} }

// Delete is the edit that removes the bytes from start to end.
func Delete(f *File, start, end int) Edit { return Edit{Span: Span{f, start, end}} }

// SetText is the edit that makes a scalar the given string.
func SetText(n *Node, text string) []Edit {
	if n.Substituted || n.Unknown || n.Start == n.End {
		return nil
	}
	if n.YAML && n.Source() == n.Text && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz_") == "" {
		return []Edit{{n.Span, text}}
	}
	return []Edit{{n.Span, Quote(text)}}
}

// SortEdits puts edits in the order of the text. Insertions at one offset keep
// their order.
func SortEdits(edits []Edit) []Edit {
	return slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
}

// Apply returns the text with the edits made. It reports false if they overlap.
func Apply(text string, edits []Edit) (string, bool) {
	var out strings.Builder
	done := 0
	for _, edit := range SortEdits(edits) {
		if edit.Start < done {
			return "", false
		}
		out.WriteString(text[done:edit.Start])
		out.WriteString(edit.New)
		done = edit.End
	}
	out.WriteString(text[done:])
	return out.String(), true
}

// Joined returns the edits in order, with those that touch made one, so that
// the order in which another program applies them does not matter.
func Joined(edits []Edit) []Edit {
	var joined []Edit
	for _, edit := range SortEdits(edits) {
		if last := len(joined) - 1; last >= 0 && joined[last].File == edit.File && joined[last].End == edit.Start {
			joined[last].End, joined[last].New = edit.End, joined[last].New+edit.New
		} else {
			joined = append(joined, edit)
		}
	}
	return joined
}
