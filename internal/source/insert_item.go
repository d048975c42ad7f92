package source

import (
	"slices"
	"strings"
)

// Item is a value to add to a container. It is written as JSON or as YAML,
// whichever the container is in.
type Item struct {
	// Key is used if the container is an object.
	Key string
	// Kind is String, with Text, or Array or Object, with Items.
	Kind  Kind
	Text  string
	Items []Item
	// OneLine keeps a small object on one line, where the layout allows it.
	OneLine bool
	// Comment holds words to follow the item on its line.
	Comment string
}

// Entry returns a key with a string as its value.
func Entry(key, text string) Item { return Item{Key: key, Kind: String, Text: text} }

// Nest wraps items in new objects, one for each key from the outside in.
func Nest(keys []string, items ...Item) []Item {
	for _, key := range slices.Backward(keys) {
		items = []Item{{Key: key, Kind: Object, Items: items}}
	}
	return items
}

func (it Item) hasComment() bool {
	return it.Comment != "" || slices.ContainsFunc(it.Items, Item.hasComment)
}

func (it Item) brackets() (opener, closer string) {
	if it.Kind == Array {
		return "[", "]"
	}
	return "{", "}"
}

// style is how the items of one container are written.
type style struct {
	yaml bool
	// container is Array or Object.
	container Kind
	// indent starts the line of each item, and step is one more level of it.
	indent, step, eol string
	// flowItems is set in a YAML block list whose objects each have one line.
	flowItems bool
	// trailingComma ends the last item of a new container, in a file that has that habit.
	trailingComma string
	// singleQuotes is set if the YAML around has those, and quotedValues if it quotes even plain words.
	singleQuotes, quotedValues bool
	// objects is how the small objects around are written.
	objects objectStyle
}

// objectStyle is a way to write a small object.
type objectStyle uint8

const (
	padded objectStyle = iota
	// tight has no spaces inside its brackets.
	tight
	// spread has a line for each key.
	spread
)

// objectStyleOf returns how an item is written. One with a comment is always padded, on one line.
func (s style) objectStyleOf(it Item) objectStyle {
	if it.Comment != "" {
		return padded
	}
	return s.objects
}

// inside returns the style of an item's own items.
func (s style) inside(it Item) style {
	s.container = it.Kind
	s.indent += s.step
	return s
}

func (s style) scalar(text string) string {
	if s.yaml && isPlainWord(text) {
		return text
	}
	return s.quoted(text)
}

// text writes an item's string.
func (s style) text(it Item) string {
	if s.quotedValues {
		return s.quoted(it.Text)
	}
	return s.scalar(it.Text)
}

func (s style) quoted(text string) string {
	if quoted := Quote(text); !s.singleQuotes || strings.ContainsAny(quoted, `'\`) {
		return quoted
	}
	return "'" + text + "'"
}

// isPlainWord reports whether YAML reads the text as itself without quotes.
func isPlainWord(text string) bool {
	reserved := []string{"", "true", "false", "null", "yes", "no", "on", "off", "y", "n"}
	word := strings.ToLower(text)
	return strings.Trim(word, "abcdefghijklmnopqrstuvwxyz_") == "" && !slices.Contains(reserved, word)
}

// key returns what comes before an item's value.
func (s style) key(it Item) string {
	if s.container != Object {
		return ""
	}
	return s.scalar(it.Key) + ": "
}

// comment returns the item's comment as it ends a line.
func (s style) comment(it Item) string {
	switch {
	case it.Comment == "":
		return ""
	case s.yaml:
		return " # " + it.Comment
	default:
		return " // " + it.Comment
	}
}

// inline writes items on one line.
func (s style) inline(items []Item) string {
	texts := make([]string, len(items))
	for i, it := range items {
		texts[i] = s.key(it) + s.inlineValue(it)
		if it.Comment != "" {
			texts[i] += " /* " + it.Comment + " */"
		}
	}
	return strings.Join(texts, ", ")
}

func (s style) inlineValue(it Item) string {
	switch it.Kind {
	case Array:
		return "[" + s.inside(it).inline(it.Items) + "]"
	case Object:
		if s.objectStyleOf(it) == tight {
			return "{" + s.inside(it).inline(it.Items) + "}"
		}
		return "{ " + s.inside(it).inline(it.Items) + " }"
	default:
		return s.text(it)
	}
}

// lines writes each item after a line break, with commas between them and
// lastComma after the last.
func (s style) lines(items []Item, lastComma string) string {
	var out strings.Builder
	for i, it := range items {
		comma := ","
		if i == len(items)-1 {
			comma = lastComma
		}
		out.WriteString(s.eol + s.indent + s.key(it) + s.value(it) + comma + s.comment(it))
	}
	return out.String()
}

// value writes a value in brackets that have their lines to themselves.
func (s style) value(it Item) string {
	if it.Kind == String || it.OneLine && s.objectStyleOf(it) != spread {
		return s.inlineValue(it)
	}
	opener, closer := it.brackets()
	return opener + s.inside(it).lines(it.Items, s.trailingComma) + s.eol + s.indent + closer
}

// block writes each item after a line break, in YAML's block style.
func (s style) block(items []Item) string {
	var out strings.Builder
	for _, it := range items {
		out.WriteString(s.eol + s.indent)
		switch {
		case s.container == Array:
			out.WriteString("- " + s.blockElement(it) + s.comment(it))
		case it.Kind == String:
			out.WriteString(s.key(it) + s.text(it) + s.comment(it))
		default:
			out.WriteString(s.scalar(it.Key) + ":" + s.inside(it).block(it.Items))
		}
	}
	return out.String()
}

// blockElement writes what follows the dash of a list item.
func (s style) blockElement(it Item) string {
	if it.Kind != Object || s.flowItems {
		return s.inlineValue(it)
	}
	fields := s
	fields.container = Object
	fields.indent += "  "
	return strings.TrimLeft(fields.block(it.Items), blank)
}

// FitsOnLine reports whether a container is on one line, and items with no list or comment in them can join it there.
func FitsOnLine(container *Node, items []Item) bool {
	line := container.File.LineAt(container.Start)
	added := style{container: container.Kind}.inline(items)
	fitsIn := line.End >= container.End && line.End-line.Start+len(added) <= longLine
	return fitsIn && !slices.ContainsFunc(items, Item.needsLines)
}

func (it Item) needsLines() bool {
	return it.Kind == Array || it.Comment != "" || slices.ContainsFunc(it.Items, Item.needsLines)
}
