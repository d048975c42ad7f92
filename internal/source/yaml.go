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
	// The last place that was looked up, so that one long line is walked once.
	line, column, offset int
}

func (p *parser) yaml(t *text) {
	p.text, p.values, p.doc.Err = t, 0, nil
	y := &yamlTree{parser: p, lines: lineStarts(t.s)}
	var document, another yaml.Node
	loader, err := yaml.NewLoader(strings.NewReader(t.s))
	if err == nil {
		if err = loader.Load(&document); err == nil {
			err = loader.Load(&another)
		}
	}
	switch {
	case err == nil:
		at := y.offsetOf(another.Line, another.Column)
		p.fail(Malformed, p.span(at, at), "the frontmatter holds a second YAML document", "remove the ... line")
	case !errors.Is(err, io.EOF):
		y.explain(err)
	case len(document.Content) > 0:
		if root := y.convert(document.Content[0], nil, 0); p.doc.Err == nil {
			p.doc.Root = root
		}
	}
}

func (y *yamlTree) offsetOf(line, column int) int {
	if line < 1 || line > len(y.lines) {
		return len(y.text.s)
	}
	if line != y.line || column < y.column {
		y.line, y.column, y.offset = line, 1, y.lines[line-1]
	}
	for ; y.column < column && y.offset < len(y.text.s); y.column++ {
		_, size := utf8.DecodeRuneInString(y.text.s[y.offset:])
		y.offset += size
	}
	return y.offset
}

var knownTags = []string{"!", "!!str", "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq", "!!timestamp", "!!binary", "!!set", "!!omap", "!!pairs", "!!merge"}

func (y *yamlTree) convert(in *yaml.Node, parent *Node, depth int) *Node {
	start := y.offsetOf(in.Line, in.Column)
	n := &Node{Span: y.span(start, start), Parent: parent, YAML: true}
	switch y.values++; {
	case y.doc.Err != nil:
		return n
	case depth > MaxDepth:
		y.fail(OverLimit, n.Span, tooDeep, "")
		return n
	case y.values > MaxValues:
		y.fail(OverLimit, n.Span, tooMany+" with its aliases expanded", "")
		return n
	case in.Style&yaml.TaggedStyle != 0 && !slices.Contains(knownTags, in.Tag):
		y.fail(Malformed, n.Span, "YAML reads a leading ! as a type", "put the value in double quotes")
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
		y.close(n, in)
	case yaml.MappingNode:
		n.Kind = Object
		y.members(n, in, depth)
		y.close(n, in)
	default:
		n.Kind, n.Text = String, in.Value
		if in.Style&^yaml.TaggedStyle == 0 && (in.Style == 0 || in.Tag != "!!str") {
			n.Kind, n.Text = resolvePlain(in.Value)
		}
		n.Span = y.span(start, start+scalarLength(y.text.s[start:], in))
	}
	y.doubts.mark(n)
	if n.Unknown && n.Substituted && in.Style == 0 {
		n.Kind = Opaque
	}
	return n
}

func (y *yamlTree) members(n *Node, in *yaml.Node, depth int) {
	own := make(map[string]*Node)
	inherited := make(map[string]int)
	for i := 0; i+1 < len(in.Content) && y.doc.Err == nil; i += 2 {
		key, value := y.convert(in.Content[i], n, depth+1), y.convert(in.Content[i+1], n, depth+1)
		if value.Key = key; in.Content[i].Kind == yaml.ScalarNode && key.Start == key.End && y.doc.Err == nil {
			y.fail(Malformed, key.Span, "this colon has no key before it", "write key: value")
		}
		if key.Text == "<<" && in.Content[i].Style == 0 {
			for _, from := range append([]*Node{value}, value.Elements()...) {
				for _, item := range from.Entries() {
					if _, taken := inherited[item.Key.Text]; !taken && own[item.Key.Text] == nil {
						inherited[item.Key.Text], item.Parent = len(n.Items), n
						n.Items = append(n.Items, item)
					}
				}
			}
			continue
		}
		if earlier := own[key.Text]; earlier != nil && !key.Unknown && !earlier.Key.Unknown && y.doc.Err == nil {
			y.fail(KeyTwice, key.Span, "the key "+Quote(key.Text)+" is written twice", "remove one of them")
			y.doc.Err.Earlier = earlier.Key.Span
			if in.Style&yaml.FlowStyle == 0 && earlier.Equal(value) {
				y.doc.Err.Repair = y.doc.removeLines(value)
			}
		}
		own[key.Text] = value
		if at, ok := inherited[key.Text]; ok {
			n.Items[at] = value
		} else {
			n.Items = append(n.Items, value)
		}
	}
}

// close works out where a container ends.
func (y *yamlTree) close(n *Node, in *yaml.Node) {
	for _, item := range n.Items {
		n.End = max(n.End, item.End, item.Head().End)
	}
	if n.Block = in.Style&yaml.FlowStyle == 0; !n.Block {
		n.End += strings.IndexAny(n.File.Text[n.End:], "]}") + 1
	}
}

// scalarLength measures the scalar that starts the text. For one that spans
// lines without quotes, it measures the first line.
func scalarLength(text string, in *yaml.Node) int {
	if in.Style == 0 && strings.HasPrefix(text, in.Value) {
		return len(in.Value)
	}
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		for i := 1; i < len(text); i++ {
			if text[0] == '"' && text[i] == '\\' || text[0] == '\'' && strings.HasPrefix(text[i:], "''") {
				i++
			} else if text[i] == text[0] {
				return i + 1
			}
		}
	}
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return end
	}
	return len(text)
}
