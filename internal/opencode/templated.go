package opencode

import (
	"slices"
	"strings"

	"ocvet/internal/source"
)

// TemplatedText returns a template without the settings that mean the same whatever its data.
// While that text stays as it is, all that a change does can be seen.
func (l *Layer) TemplatedText() string {
	doc := l.Doc
	mayPrintRules := slices.ContainsFunc(doc.Actions, func(action source.Span) bool { return !l.isInValue(action) })
	var cuts []source.Edit
	for _, setting := range doc.Root.Entries() {
		// The order of the rules that are seen and of those that are not decides.
		if !mayPrintRules || !holdsAccess(setting.Name()) {
			cuts = append(cuts, plainParts(setting)...)
		}
	}
	text := doc.File.Text
	if end, closed := source.FrontmatterEnd(text); !l.IsConfig() && closed && !strings.Contains(text[end:], "{{") {
		cuts = append(cuts, source.Delete(doc.File, end, len(text)))
	}
	if rest, ok := source.Apply(text, cuts); ok {
		return rest
	}
	return text
}

// isInValue reports whether an action prints only a part of a text, or of a setting that holds no rules.
func (l *Layer) isInValue(action source.Span) bool {
	holds := func(n *source.Node) bool { return n.Start <= action.Start && action.End <= n.End }
	for n := l.Doc.Root; n != nil; {
		at := slices.IndexFunc(n.Items, holds)
		if at < 0 {
			break
		}
		n = n.Items[at]
		if n.Is(source.String) || n.IsTopLevel() && !holdsAccess(n.Name()) {
			return true
		}
	}
	return false
}

// plainParts returns the edits that take out an item or, if it has actions, those of its own that have none.
func plainParts(item *source.Node) []source.Edit {
	extent := item.Extent()
	if item.Unknown {
		return nil
	}
	if !strings.Contains(extent.Source(), "{{") {
		text := item.File.Text
		start := len(strings.TrimRight(text[:extent.Start], " \t\r\n"))
		end := len(text) - len(strings.TrimPrefix(text[extent.End:], ","))
		return []source.Edit{source.Delete(item.File, start, end)}
	}
	var cuts []source.Edit
	for _, inner := range item.Items {
		cuts = append(cuts, plainParts(inner)...)
	}
	return cuts
}
