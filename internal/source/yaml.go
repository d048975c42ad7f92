package source

import (
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// yamlTree converts the library's nodes, which know only where they start.
type yamlTree struct {
	*parser
	lines []int
	// linesBefore is how far down the library took the text to start.
	linesBefore int
	// The last place that was looked up, so that one long line is walked once.
	line, column, offset int
}

func (p *parser) yaml(t *text) {
	p.text = t
	p.values = 0
	p.doc.Err = nil
	y := &yamlTree{parser: p, lines: lineStarts(t.s)}
	if p.streamed.root != nil && p.streamed.text == t.s {
		y.linesBefore = p.streamed.linesBefore
		y.convertRoot(p.streamed.root)
		return
	}
	document, another, err := loadYAML(t.s)
	switch {
	case err == nil:
		at := y.offsetOf(another.Line, another.Column)
		p.fail(malformed(p.span(at, at), "the frontmatter holds a second YAML document", "remove the ... line"))
	case !errors.Is(err, io.EOF):
		p.fail(y.explain(err))
	case len(document.Content) > 0:
		y.convertRoot(document.Content[0])
	}
}

func (y *yamlTree) convertRoot(in *yaml.Node) {
	root := y.convert(in, nil, 0)
	if y.doc.Err == nil {
		y.doc.Root = root
	}
}

// loadYAML reads up to two documents. A text with fewer ends in io.EOF.
// OpenCode's parser ends the last line too, which shows in a block of text.
func loadYAML(text string) (first, second yaml.Node, err error) {
	loader, err := yaml.NewLoader(strings.NewReader(text + "\n"))
	if err == nil {
		err = loader.Load(&first)
	}
	if err == nil {
		err = loader.Load(&second)
	}
	return first, second, err
}

func (y *yamlTree) offsetOf(line, column int) int {
	line -= y.linesBefore
	if line < 1 || line > len(y.lines) {
		return len(y.text.s)
	}
	if line != y.line || column < y.column {
		y.line, y.column = line, 1
		y.offset = y.lines[line-1]
	}
	for ; y.column < column && y.offset < len(y.text.s); y.column++ {
		_, size := utf8.DecodeRuneInString(y.text.s[y.offset:])
		y.offset += size
	}
	return y.offset
}

var knownTags = []string{
	"!", "!!str", "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq", "!!timestamp", "!!binary", "!!set",
	"!!omap", "!!pairs", "!!merge",
}

func (y *yamlTree) convert(in *yaml.Node, parent *Node, depth int) *Node {
	start := y.offsetOf(in.Line, in.Column)
	n := &Node{Span: y.span(start, start), Parent: parent, YAML: true}
	y.values++
	if y.doc.Err == nil {
		y.doc.Err = y.refusal(in, n.Span, depth)
	}
	if y.doc.Err != nil {
		return n
	}
	switch in.Kind {
	case yaml.AliasNode:
		return y.convert(in.Alias, parent, depth+1)
	case yaml.SequenceNode:
		n.Kind = Array
		for _, item := range in.Content {
			n.Items = append(n.Items, y.convert(item, n, depth+1))
		}
		closeContainer(n, in)
	case yaml.MappingNode:
		n.Kind = Object
		n.Items = make([]*Node, 0, len(in.Content)/2)
		y.members(n, in, depth)
		closeContainer(n, in)
	default:
		n.Kind, n.Text = scalarOf(in)
		written := y.text.s[start : start+scalarLength(y.text.s[start:], in)]
		n.Span = y.span(start, start+len(written))
		if written == n.Text {
			n.Text = written // so that the library's copy need not be kept
		}
	}
	y.doubts.mark(n)
	if n.Unknown && n.Substituted && in.Style == 0 {
		n.Kind = Opaque
	}
	return n
}

// refusal returns why a node ends the conversion, or nil.
func (y *yamlTree) refusal(in *yaml.Node, at Span, depth int) *Error {
	switch {
	case depth > MaxDepth:
		return OverLimit(at, pastLimits(depth, 0))
	case y.values > MaxValues:
		return OverLimit(at, pastLimits(0, y.values)+" with its aliases expanded")
	case in.Style&yaml.TaggedStyle != 0 && !slices.Contains(knownTags, in.Tag):
		return malformed(at, "YAML reads a leading ! as a type", "put the value in double quotes")
	default:
		return nil
	}
}

func scalarOf(in *yaml.Node) (Kind, string) {
	if in.Style == 0 || in.Style == yaml.TaggedStyle && in.Tag != "!!str" {
		return resolvePlain(in.Value)
	}
	return String, in.Value
}

// mapping is an object that is being filled.
type mapping struct {
	*Node
	own map[string]*Node
	// inherited holds the places of the items that came through a << key.
	inherited map[string]int
}

func (y *yamlTree) members(n *Node, in *yaml.Node, depth int) {
	m := mapping{Node: n, own: map[string]*Node{}, inherited: map[string]int{}}
	for pair := range slices.Chunk(in.Content, 2) {
		key := y.convert(pair[0], n, depth+1)
		value := y.convert(pair[1], n, depth+1)
		value.Key = key
		earlier := m.own[key.Text]
		switch {
		case y.doc.Err != nil:
			return
		case pair[0].Kind == yaml.ScalarNode && key.Start == key.End:
			y.fail(malformed(key.Span, "this colon has no key before it", "write key: value"))
		case key.Text == "<<" && pair[0].Style == 0:
			m.inherit(value)
		case earlier != nil && !key.Unknown && !earlier.Key.Unknown:
			y.fail(y.keyTwice(earlier, value, in))
		default:
			m.put(value)
		}
	}
}

func (m mapping) inherit(value *Node) {
	for _, from := range append([]*Node{value}, value.Elements()...) {
		for _, item := range from.Entries() {
			if _, taken := m.inherited[item.Key.Text]; taken || m.own[item.Key.Text] != nil {
				continue
			}
			m.inherited[item.Key.Text] = len(m.Items)
			item.Parent = m.Node
			m.Items = append(m.Items, item)
		}
	}
}

func (m mapping) put(value *Node) {
	m.own[value.Key.Text] = value
	if at, replaces := m.inherited[value.Key.Text]; replaces {
		m.Items[at] = value
	} else {
		m.Items = append(m.Items, value)
	}
}

func (y *yamlTree) keyTwice(earlier, later *Node, in *yaml.Node) *Error {
	err := malformed(later.Key.Span, "the key "+Quote(later.Key.Text)+" is written twice", "remove one of them")
	err.Kind = KeyTwice
	err.Earlier = earlier.Key.Span
	if in.Style&yaml.FlowStyle == 0 && earlier.Equal(later) {
		err.Repair = y.doc.removeLines(later)
	}
	return err
}

// closeContainer works out where a container ends.
func closeContainer(n *Node, in *yaml.Node) {
	for _, item := range n.Items {
		n.End = max(n.End, item.End, item.Head().End)
	}
	n.Block = in.Style&yaml.FlowStyle == 0
	if !n.Block {
		n.End += strings.IndexAny(n.File.Text[n.End:], "]}") + 1
	}
}

// scalarLength measures the scalar that starts the text. For one that spans
// lines without quotes, it measures the first line.
func scalarLength(text string, in *yaml.Node) int {
	if in.Style == 0 && strings.HasPrefix(text, in.Value) {
		return len(in.Value)
	}
	if length := quotedLength(text); length > 0 {
		return length
	}
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return end
	}
	return len(text)
}

// quotedLength measures the quoted scalar that starts the text, or returns 0.
func quotedLength(text string) int {
	escape := `''`
	if strings.HasPrefix(text, `"`) {
		escape = `\`
	} else if !strings.HasPrefix(text, `'`) {
		return 0
	}
	for i := 1; i < len(text); i++ {
		if strings.HasPrefix(text[i:], escape) {
			i++
		} else if text[i] == text[0] {
			return i + 1
		}
	}
	return 0
}
