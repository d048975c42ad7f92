package policy

import (
	"slices"
	"strings"
)

// pieceTrie finds the patterns that may match a text. It files each under its
// pieces, which are the stretches between its wildcards: "git * --force*" stands
// under "git ", and there under " --force". A text meets only the patterns whose
// pieces it holds in that order, however many others there are.
type pieceTrie = trie[pieceEnd]

// pieceEnd is what is filed under a piece.
type pieceEnd struct {
	// rules have no further piece. They ascend.
	rules []int
	// next files the other rules by the piece that follows. It may be nil.
	next *pieceTrie
}

// mostPieces is how many pieces of a pattern are filed. More would cost more than they tell.
const mostPieces = 4

func newPieceTrie(rules []Rule, indexes []int) *pieceTrie {
	root := &pieceTrie{}
	for _, i := range indexes {
		pattern := rules[i].Resource
		end := &root.add(pattern.prefix).value
		rest := pattern.shortForm()[len(pattern.prefix):]
		for range mostPieces - 1 {
			var piece string
			piece, rest = cutPiece(rest)
			if piece == "" {
				break
			}
			if end.next == nil {
				end.next = &pieceTrie{}
			}
			end = &end.next.add(piece).value
		}
		end.rules = append(end.rules, i)
	}
	return root
}

// cutPiece returns the first piece of a pattern, or "", and what follows it.
func cutPiece(pattern string) (piece, rest string) {
	pattern = strings.TrimLeft(pattern, wildcards)
	if end := strings.IndexAny(pattern, wildcards); end >= 0 {
		return pattern[:end], pattern[end:]
	}
	return pattern, ""
}

// lookup is the search for the last rule that matches a text.
type lookup struct {
	rules []Rule
	meter *meter
	text  string
	// best is the index of the last match so far. Only later rules are tried.
	best int
}

// among searches the rules of a trie.
func (l *lookup) among(root *pieceTrie) {
	for node, length := range root.along(l.text) {
		l.visit(&node.value, l.text[length:])
	}
}

// visit tries the rules under a piece that the text holds, with the rest of the text after it.
func (l *lookup) visit(end *pieceEnd, rest string) {
	for _, i := range slices.Backward(end.rules) {
		if i <= l.best {
			break
		}
		if l.rules[i].Resource.matchWithin(l.text, l.meter) {
			l.best = i
		}
	}
	if end.next == nil || !l.meter.spend(len(rest)) {
		return
	}
	for start := range len(rest) {
		for node, length := range end.next.along(rest[start:]) {
			isFiled := node.value.rules != nil || node.value.next != nil
			// The earliest place for a piece leaves the most for the others.
			if isFiled && strings.Index(rest, rest[start:start+length]) == start {
				l.visit(&node.value, rest[start+length:])
			}
		}
	}
}
