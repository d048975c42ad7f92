package policy

import (
	"slices"
	"strings"
	"unicode"
)

// This file turns what a search found into a request that people can read.

// readable returns a request of the region that reads like a real one, or else the witness.
func (p *Prover) readable(witness Request, region Region) Request {
	action := witness.Action
	var patterns []string
	for _, scope := range region.in {
		if scope.isJoint() {
			continue
		}
		if action == scope.Action.Sample() {
			action = scope.Action.exampleAction()
		}
		if pattern := scope.Resource.String(); pattern != "*" {
			patterns = append(patterns, pattern)
		}
	}
	t := trial{region: region, meter: &p.run}
	for _, resource := range proposals(action, patterns) {
		if request := (Request{Action: action, Resource: resource}); t.try(request) && !p.run.exhausted() {
			return request
		}
	}
	return witness
}

// proposals returns texts that may match all the patterns: the examples of
// each, and then each one with another's example as its last part.
func proposals(action string, patterns []string) []string {
	if patterns == nil {
		return fillings(action, "*")
	}
	var texts []string
	for _, pattern := range patterns {
		texts = append(texts, fillings(action, pattern)...)
	}
	for _, outer := range patterns {
		for _, inner := range patterns {
			if outer != inner && strings.HasSuffix(outer, "*") {
				texts = append(texts, fillings(action, nest(action, outer, inner))...)
			}
		}
	}
	return texts
}

// nest returns a pattern with another in place of its closing star.
func nest(action, outer, inner string) string {
	start := strings.TrimRight(outer, "*")
	if !isShell(action) {
		return start + inner
	}
	// What the inner pattern says after its first star becomes an argument.
	_, argument, _ := strings.Cut(inner, "*")
	argument = strings.Trim(argument, "* ")
	if strings.Contains(argument, " ") && !startsWithAny(argument, "-"+shellOperators) {
		argument = `"` + argument + `"`
	}
	return strings.TrimSpace(start) + " " + argument
}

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
