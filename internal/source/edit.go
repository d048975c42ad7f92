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
func Insert(f *File, offset int, text string) Edit {
	return Edit{Span: Span{File: f, Start: offset, End: offset}, New: text}
}

// Delete is the edit that removes the bytes from start to end.
func Delete(f *File, start, end int) Edit { return Edit{Span: Span{File: f, Start: start, End: end}} }

// SetText is the edit that makes a scalar the given string. A YAML word that
// had no quotes gets none. A scalar with a placeholder gets no edit.
func SetText(n *Node, text string) []Edit {
	if n.Substituted || n.Unknown || n.Start == n.End {
		return nil
	}
	unquoted := n.YAML && n.Source() == n.Text
	return []Edit{{Span: n.Span, New: style{yaml: unquoted}.scalar(text)}}
}

// sortEdits puts edits in the order of the text. Insertions at one offset keep their order.
func sortEdits(edits []Edit) []Edit {
	sorted := slices.Clone(edits)
	slices.SortStableFunc(sorted, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	return sorted
}

// Apply returns the text with the edits made. It reports false if they overlap.
func Apply(text string, edits []Edit) (string, bool) {
	var out strings.Builder
	done := 0
	for _, edit := range sortEdits(edits) {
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
	for _, edit := range sortEdits(edits) {
		last := len(joined) - 1
		if last < 0 || joined[last].File != edit.File || joined[last].End != edit.Start {
			joined = append(joined, edit)
			continue
		}
		joined[last].End = edit.End
		joined[last].New += edit.New
	}
	return joined
}
