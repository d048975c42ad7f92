package policy

import (
	"slices"
	"strings"
	"unicode"
)

// This file turns what a search found into a request that people can read.

// sample is the sample of one scope, with the action that another one names.
func (r Region) sample(scope *Scope) Request {
	sample := scope.Sample()
	for _, other := range r.in {
		if !other.isJoint() && other.Action.IsLiteral() {
			sample.Action = other.Action.Sample()
		}
	}
	return sample
}

// spellings turns symbols into requests, the most readable first. The last one
// uses a character that no unwanted scope names, so it is sure to avoid them.
func spellings(symbols []symbol, unwanted []*Scope) []Request {
	plain := spell(symbols, filler)
	rounded := plain
	if rounded.Action == "" {
		rounded.Action = string(filler)
	}
	if rounded.Resource == "" || strings.ContainsAny(rounded.Resource[len(rounded.Resource)-1:], " /") {
		rounded.Resource += string(filler)
	}
	return slices.Compact([]Request{rounded, plain, spell(symbols, unnamed(unwanted))})
}

func spell(symbols []symbol, freshAs rune) Request {
	runes := slices.Clone(symbols)
	for i, s := range runes {
		if s == fresh {
			runes[i] = freshAs
		}
	}
	at := slices.Index(runes, separator)
	return Request{Action: restore(string(runes[:at])), Resource: restore(string(runes[at+1:]))}
}

// unnamed returns a letter that none of the scopes spells out.
func unnamed(scopes []*Scope) rune {
	named := map[rune]bool{}
	for _, scope := range scopes {
		key := scope.Key()
		for _, r := range key.action + key.resource {
			named[r] = true
		}
	}
	for _, r := range "xyzqwkjvbfghmnpu" {
		if !named[r] {
			return r
		}
	}
	letter := 'A'
	for letter < surrogateShift && (named[letter] || !unicode.IsLetter(letter)) {
		letter++
	}
	return letter
}
