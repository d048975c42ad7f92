package policy

import (
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/gobwas/glob"
)

const (
	wildcards    = "*?"
	optionalTail = " *"
	// filler stands for a wildcard in witnesses.
	filler = 'x'
)

// Pattern is an OpenCode wildcard. It matches the whole text: `*` is any run,
// `?` is one UTF-16 unit, `\` equals `/`, and a closing " *" is optional.
type Pattern struct {
	text           string // normalized, and in lower case if case is ignored
	cased          string // normalized only
	ignoresCase    bool
	prefix, suffix string // what every match starts and ends with
	wildcards      int
	hasMark        bool // whether a wildcard is `?`
	globs          atomic.Pointer[[]*glob.Pattern]
}

// Compile reads a pattern. Every text is a valid one.
func Compile(text string) *Pattern {
	p := &Pattern{}
	p.read(text)
	return p
}

func (p *Pattern) read(text string) {
	text = normalize(text)
	p.text = text
	p.cased = text
	p.prefix = text
	p.suffix = text
	for i := range len(text) {
		if !isWildcard(text[i]) {
			continue
		}
		if p.wildcards == 0 {
			p.prefix = text[:min(i, len(p.shortForm()))]
		}
		p.wildcards++
		p.hasMark = p.hasMark || text[i] == '?'
		p.suffix = text[i+1:]
	}
}

func isWildcard(c byte) bool { return c == '*' || c == '?' }

// shortForm is the pattern without its optional tail, if it has one.
func (p *Pattern) shortForm() string { return strings.TrimSuffix(p.text, optionalTail) }

func (p *Pattern) ignoringCase() *Pattern {
	lower := Compile(strings.ToLower(p.String()))
	lower.cased = p.cased
	lower.ignoresCase = true
	return lower
}

// String returns the pattern's text, with a slash for each backslash.
func (p *Pattern) String() string { return restore(p.cased) }

// IsLiteral reports whether the pattern has no wildcard.
func (p *Pattern) IsLiteral() bool { return p.wildcards == 0 }

// MatchesAll reports whether the pattern is nothing but stars.
func (p *Pattern) MatchesAll() bool { return p.text != "" && strings.Trim(p.text, "*") == "" }

// Prefix returns what every match starts with, as far as that is plain ASCII
// without a slash, which could also be written as a backslash.
func (p *Pattern) Prefix() string {
	mayVary := func(r rune) bool { return r == '/' || r >= utf8.RuneSelf || p.ignoresCase && isLetter(byte(r)) }
	if at := strings.IndexFunc(p.prefix, mayVary); at >= 0 {
		return p.prefix[:at]
	}
	return p.prefix
}

// Match reports whether the pattern matches the text.
func (p *Pattern) Match(text string) bool { return p.match(normalize(text)) }

// Sample returns a text that the pattern matches, with x for each wildcard, so
// that other patterns are unlikely to single it out.
func (p *Pattern) Sample() string {
	if p.IsLiteral() {
		return p.String()
	}
	var sample strings.Builder
	text := p.cased
	// A star that ends a word at either end is left out: "git commit", not "xgit commitx".
	if rest := strings.TrimLeft(text, "*"); rest != "" && isLetter(rest[0]) {
		text = rest
	}
	if rest := strings.TrimRight(text, "*"); rest != "" && isLetter(rest[len(rest)-1]) {
		text = rest
	}
	for i, r := range text {
		switch {
		case r == '*' && i > 0 && text[i-1] == '*':
		case r == '*' || r == '?':
			sample.WriteByte(filler)
		default:
			sample.WriteRune(r)
		}
	}
	return restore(sample.String())
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func (p *Pattern) match(normalized string) bool {
	if p.ignoresCase {
		normalized = strings.ToLower(normalized)
	}
	switch {
	case p.IsLiteral():
		return normalized == p.text
	case p.text == "*":
		return true
	case !strings.HasPrefix(normalized, p.prefix) || !strings.HasSuffix(normalized, p.suffix):
		return false
	case p.hasMark:
		return slices.ContainsFunc(p.compiled(), func(g *glob.Pattern) bool { return g.Match(normalized) })
	default:
		short, hasTail := strings.CutSuffix(p.text, optionalTail)
		return matchStars(p.text, normalized) || hasTail && matchStars(short, normalized)
	}
}

// matchStars matches a pattern that has no `?`. Nearly all are such, and they need no compiling.
func matchStars(pattern, text string) bool {
	piece, pattern, hasStar := strings.Cut(pattern, "*")
	if !hasStar {
		return text == piece
	}
	text, found := strings.CutPrefix(text, piece)
	for found {
		piece, pattern, hasStar = strings.Cut(pattern, "*")
		if !hasStar {
			return strings.HasSuffix(text, piece)
		}
		// The earliest place for a piece leaves the most for the others.
		_, text, found = strings.Cut(text, piece)
	}
	return false
}

// matchWithin is match at the meter's cost. Once that has run out, the answer is no.
func (p *Pattern) matchWithin(normalized string, m *meter) bool {
	return (m == nil || m.spend(p.matchCost(normalized))) && p.match(normalized)
}

// matchCost estimates the work of one match, in the units of a Prover's budget.
func (p *Pattern) matchCost(text string) int {
	if !p.hasMark {
		return 1 + p.wildcards + len(text)/16
	}
	return 1 + len(text)*max(p.wildcards-1, 0)/4*max(p.wildcards/8, 1)/2
}

// forms lists the plain wildcards that together mean the same as the pattern.
func (p *Pattern) forms() []string {
	if short, ok := strings.CutSuffix(p.text, optionalTail); ok {
		return []string{p.text, short}
	}
	return []string{p.text}
}

var keepWildcards = strings.NewReplacer(`\*`, "*", `\?`, "?")

func (p *Pattern) compiled() []*glob.Pattern {
	if globs := p.globs.Load(); globs != nil {
		return *globs
	}
	var globs []*glob.Pattern
	for _, form := range p.forms() {
		globs = append(globs, glob.MustCompile(keepWildcards.Replace(glob.QuoteMeta(form))))
	}
	p.globs.Store(&globs)
	return globs
}

// plainlyCovers is a quick test: true means that the pattern matches all that
// the other does. Its stars then take the other's wildcards as if they were text.
func (p *Pattern) plainlyCovers(q *Pattern) bool {
	if p.text == q.text {
		return true
	}
	return !p.hasMark && p.match(q.text) && p.match(q.shortForm())
}

// mayOverlap is a quick test: false means that no text matches both.
func (p *Pattern) mayOverlap(q *Pattern) bool {
	head, tail := min(len(p.prefix), len(q.prefix)), min(len(p.suffix), len(q.suffix))
	return p.prefix[:head] == q.prefix[:head] && p.suffix[len(p.suffix)-tail:] == q.suffix[len(q.suffix)-tail:]
}
