package source

import "strings"

// Unhide returns the edits that make OpenCode see hidden settings, or nil if a person must decide.
func (d *Document) Unhide() []Edit {
	edits := unhide(d.File)
	text, _ := Apply(d.File.Text, edits) // they are on different lines
	// What is hidden may be no YAML at all.
	if shown := (Reader{}).parse(&File{Text: text}); !shown.Root.Is(Object) {
		return nil
	}
	return edits
}

func unhide(f *File) []Edit {
	hidden := findHiddenSettings(f.Text)
	switch {
	case hidden == nil:
		return nil
	case hidden.by == BareCR || hidden.by == OneLine:
		lineEnds := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
		return []Edit{{Span: f.Whole(), New: lineEnds.Replace(f.Text)}}
	case hidden.by == BlankBefore || hidden.by == InvisibleBefore:
		return []Edit{Delete(f, f.LineAt(0).Start, hidden.opening.start)}
	case hidden.closing == nil:
		return nil
	}
	closing := Edit{Span: hidden.closing.span(f), New: fence}
	top := func(end int) Span { return Span{File: f, Start: f.LineAt(0).Start, End: end} }
	switch hidden.by {
	case WrongFence:
		return []Edit{{Span: top(hidden.opening.end()), New: fence}, closing}
	case NoFence:
		return []Edit{{Span: top(hidden.opening.start), New: fence + f.EOL()}, closing}
	default:
		return nil
	}
}
