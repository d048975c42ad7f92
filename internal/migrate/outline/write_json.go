package outline

import (
	"cmp"

	"ocvet/internal/source"
)

func (w *writer) jsonValue(e *Entry, indent string) {
	switch {
	case e.copied.File != nil:
		w.copy(e, indent)
	case e.literal != "":
		w.write(e.literal)
	case e.fitsOneLine():
		w.row(e, func(child *Entry) { w.jsonItem(e, child, indent) })
	default:
		w.jsonLines(e, indent)
	}
}

func (w *writer) jsonItem(container, item *Entry, indent string) {
	if container.kind == source.Object {
		w.write(cmp.Or(item.key, source.Quote(item.Name)) + ": ")
	}
	w.jsonValue(item, indent)
}

func (w *writer) jsonLines(container *Entry, indent string) {
	trailingComma := container.layout.trailingComma
	if container.Node == nil || container.layout.oneLine {
		trailingComma = w.trailingCommas
	}
	left := len(container.Children())
	opening, closing := container.brackets()
	w.write(opening)
	w.lines(container, indent+w.step, func(child *Entry) {
		w.jsonItem(container, child, indent+w.step)
		left--
		if left > 0 || trailingComma {
			w.write(",")
		}
		w.after(child)
	})
	w.newLine(indent)
	w.write(closing)
}
