package opencode

import (
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/source"
)

// TemplatedText returns a template without the settings that mean the same whatever its data.
// While that text stays as it is, all that a change does can be seen.
func (l *Layer) TemplatedText() string {
	doc := l.Doc
	hidesSettings := l.HidesSettings()
	keep := func(setting *source.Node) bool {
		// In frontmatter a key that is printed a second time makes OpenCode drop all of it.
		return hidesSettings && (!l.IsConfig() || !IsInert(setting))
	}
	cuts := plainParts(doc.Root, keep)
	text := doc.File.Text
	if end, closed := source.FrontmatterEnd(text); !l.IsConfig() && closed && !strings.Contains(text[end:], "{{") {
		cuts = append(cuts, source.Delete(doc.File, end, len(text)))
	}
	ignoresLayout := l.IsConfig() && !slices.ContainsFunc(doc.Comments, mayTakeInAction)
	if ignoresLayout {
		text = doc.WithoutComments()
	}
	if rest, ok := source.Apply(text, cuts); ok {
		text = rest
	}
	if ignoresLayout {
		return aroundLineBreak().ReplaceAllString(strings.TrimSpace(text), "\n")
	}
	return text
}

var aroundLineBreak = lazy.Regexp(`\s*\n\s*`)

// mayTakeInAction reports whether what an action prints may land in a comment, as it does if it trims the line break.
func mayTakeInAction(comment source.Span) bool {
	after := strings.TrimSpace(comment.File.Text[comment.End:])
	return hasAction(comment) || strings.HasPrefix(after, "{{-")
}

func hasAction(span source.Span) bool { return strings.Contains(span.Source(), "{{") }

// IsInert reports whether a setting of a file or of an agent has no part in what an agent may do, or in what runs.
func IsInert(setting *source.Node) bool {
	switch setting.Name() {
	case "$schema", "model", "small_model", "theme", "keybinds", "tui", "username", "description", "temperature", "color":
		return true
	default:
		return false
	}
}

// HidesSettings reports whether a template may have settings that are not seen, or are not what they seem.
func (l *Layer) HidesSettings() bool {
	isUnknown := func(r *Rule) bool { return r.Unknown }
	mayHide := func(action source.Span) bool { return !l.isInPlainValue(action) }
	isTemplate := len(l.Doc.Actions) > 0
	return isTemplate && (slices.ContainsFunc(l.Rules, isUnknown) || slices.ContainsFunc(l.Doc.Actions, mayHide))
}

// isInPlainValue reports whether an action prints a part of an inert setting, or of a text that picks no agent.
func (l *Layer) isInPlainValue(action source.Span) bool {
	holds := func(n *source.Node) bool { return n.Holds(action) }
	for n := l.Doc.Root; n != nil; {
		at := slices.IndexFunc(n.Items, holds)
		if at < 0 {
			break
		}
		n = n.Items[at]
		if n.IsTopLevel() && IsInert(n) || isPlainValue(n) {
			return true
		}
	}
	return false
}

// isPlainValue reports whether a value is a text that picks no agent, or one that is only handed to a service.
func isPlainValue(n *source.Node) bool {
	isForService := slices.Contains([]string{"provider", "providers"}, n.Keys()[0]) ||
		n.Parent.Name() == "environment" || n.Parent.Name() == "headers"
	if isForService {
		return n.Is(source.String) || n.Is(source.Opaque)
	}
	return n.Is(source.String) && !slices.Contains([]string{"default_agent", "agent", "mode", "name"}, n.Name())
}

// plainParts returns the edits that take the items with no action out of a container, at any depth, but for
// those to keep. One beside an action stays too, since the comma between them may be wrong once that has printed.
func plainParts(container *source.Node, keep func(*source.Node) bool) []source.Edit {
	if container == nil {
		return nil
	}
	var cuts []source.Edit
	for i, item := range container.Items {
		around := container.Span
		if i > 0 {
			around.Start = container.Items[i-1].End
		}
		if i+1 < len(container.Items) {
			around.End = container.Items[i+1].Extent().Start
		}
		switch {
		case item.Unknown || keep(item):
		case hasAction(item.Extent()):
			cuts = append(cuts, plainParts(item, func(*source.Node) bool { return false })...)
		case around.Start > around.End || !hasAction(around):
			cuts = append(cuts, withComma(item))
		}
	}
	return cuts
}

func withComma(item *source.Node) source.Edit {
	text := item.File.Text
	start := len(strings.TrimRight(text[:item.Extent().Start], " \t\r\n"))
	end := len(text) - len(strings.TrimPrefix(text[item.End:], ","))
	return source.Delete(item.File, start, end)
}
