package source

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// hole stands in rewritten text for something unknown. It is not valid UTF-8,
// and newText removes its byte from the file, so no file can forge one.
const hole = "\xff\xff"

// text is a file's text after some rounds of rewriting. It maps offsets back.
type text struct {
	s       string
	from    *text
	changes []change // ascending
}

// change says that from.s[oldStart:oldEnd] became s[start:end].
type change struct{ start, end, oldStart, oldEnd int }

// replacement asks for s[start:end] to become with.
type replacement struct {
	start, end int
	with       string
}

func newText(s string) *text { return &text{s: strings.ReplaceAll(s, "\xff", "\xfe")} }

// rewrite applies ascending, disjoint replacements.
func (t *text) rewrite(replacements []replacement) *text {
	if len(replacements) == 0 {
		return t
	}
	next := &text{from: t}
	var out strings.Builder
	done := 0
	for _, r := range replacements {
		out.WriteString(t.s[done:r.start])
		next.changes = append(next.changes, change{
			start: out.Len(), end: out.Len() + len(r.with), oldStart: r.start, oldEnd: r.end,
		})
		out.WriteString(r.with)
		done = r.end
	}
	out.WriteString(t.s[done:])
	next.s = out.String()
	return next
}

// span maps a range back to the file. An end that falls in replaced text moves
// out to cover all that was replaced.
func (t *text) span(f *File, start, end int) Span {
	for ; t.from != nil; t = t.from {
		empty := start == end
		start = t.before(start, false)
		end = t.before(end, true)
		if empty {
			end = start
		}
	}
	return Span{File: f, Start: start, End: max(start, end)}
}

// before maps an offset to the text of the round before.
func (t *text) before(offset int, isEnd bool) int {
	// An end belongs to the byte on its left.
	probe := offset
	if isEnd {
		probe--
	}
	i := sort.Search(len(t.changes), func(i int) bool { return t.changes[i].start > probe }) - 1
	switch {
	case i < 0:
		return offset
	case probe >= t.changes[i].end:
		return offset - t.changes[i].end + t.changes[i].oldEnd
	case isEnd:
		return t.changes[i].oldEnd
	default:
		return t.changes[i].oldStart
	}
}

// doubts are the parts of a file whose text is not plainly what it reads as.
type doubts struct {
	substituted []Span // placeholders and template actions
	unknown     []Span // those of them whose value cannot be seen
	conditional []Span // template blocks that may be left out
}

// settle sorts the spans, and keeps only the outermost.
func (d *doubts) settle() {
	for _, spans := range []*[]Span{&d.substituted, &d.unknown, &d.conditional} {
		slices.SortFunc(*spans, func(a, b Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
		var outermost []Span
		for _, span := range *spans {
			if len(outermost) == 0 || span.End > outermost[len(outermost)-1].End {
				outermost = append(outermost, span)
			}
		}
		*spans = outermost
	}
}

// mark notes on a node what is doubtful about it.
func (d *doubts) mark(n *Node) {
	n.Unknown = Span{File: n.File, Start: n.Start, End: n.Start + 1}.overlaps(d.conditional)
	if n.Kind == Array || n.Kind == Object {
		n.Incomplete = n.overlaps(d.unknown) || n.overlaps(d.conditional)
		return
	}
	n.Substituted = n.overlaps(d.substituted) || n.overlaps(d.conditional) && !n.Unknown
	if n.overlaps(d.unknown) || n.overlaps(d.conditional) {
		n.Unknown = true
		n.Text = n.Written()
	}
}
