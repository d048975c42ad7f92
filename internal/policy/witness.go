package policy

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// This file turns what a search found into a request that people can read.

// readable returns a request of the region that reads like a real one, or else the witness.
func (p *Prover) readable(witness Request, region Region) Request {
	action := witness.Action
	for _, scope := range region.in {
		if !scope.isJoint() && action == scope.Action.Sample() {
			action = scope.Action.exampleAction()
		}
	}
	if request, found := p.propose(action, region); found {
		return request
	}
	return witness
}

// propose looks among the requests of an action that read like real ones for one of the region.
func (p *Prover) propose(action string, region Region) (Request, bool) {
	var patterns []string
	for _, scope := range region.in {
		if pattern := scope.Resource.String(); !scope.isJoint() && pattern != "*" {
			patterns = append(patterns, pattern)
		}
	}
	if patterns == nil {
		patterns = []string{"*"}
	}
	t := trial{region: region, meter: &p.run}
	for pattern := range blends(action, patterns) {
		for resource := range fillings(action, pattern) {
			if request := (Request{Action: action, Resource: resource}); t.try(request) && !p.run.exhausted() {
				return request, true
			}
		}
	}
	return Request{}, false
}

// blends yields patterns whose examples may match all the given ones: each
// of them, and then each with another as its last part.
func blends(action string, patterns []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, pattern := range patterns {
			if !yield(pattern) {
				return
			}
		}
		for _, outer := range patterns {
			for _, inner := range patterns {
				if outer != inner && endsAlike(outer, inner) && !yield(nest(action, outer, inner)) {
					return
				}
			}
		}
	}
}

// endsAlike reports whether a pattern has a star, after which it ends as another does.
func endsAlike(outer, inner string) bool {
	star := strings.LastIndex(outer, "*")
	return star >= 0 && strings.HasSuffix(inner, outer[star+1:])
}

// nest returns a pattern with another in place of its last star and the rest.
func nest(action, outer, inner string) string {
	start := strings.TrimRight(outer[:strings.LastIndex(outer, "*")], "*")
	if !isShell(action) {
		return start + inner
	}
	// What the inner pattern says after its first star becomes an argument.
	_, argument, _ := strings.Cut(inner, "*")
	argument = strings.Trim(argument, "* ")
	start = strings.TrimSpace(start)
	switch {
	case StartsAsSQL(argument) && start == "psql":
		return sqlClient + argument + "*"
	case startsWithAny(argument, "-"):
		start += wordsBeforeFlag(start, argument)
	case strings.Contains(argument, " ") && !startsWithAny(argument, shellOperators):
		argument = `"` + argument + `"`
	}
	if endsWithAny(argument, shellOperators) {
		argument += "*"
	}
	return start + " " + argument
}

// namedAction returns the action of all the region's requests, if one of its scopes spells it out.
func (r Region) namedAction() (string, bool) {
	for _, scope := range r.in {
		if !scope.isJoint() && scope.Action.IsLiteral() {
			return scope.Action.String(), true
		}
	}
	return "", false
}

// sample is the sample of one scope, with the action that another one names.
func (r Region) sample(scope *Scope) Request {
	sample := scope.Sample()
	if action, isNamed := r.namedAction(); isNamed {
		sample.Action = action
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
