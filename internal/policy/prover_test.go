package policy

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// universe holds every request over a small alphabet, up to a length. The z and
// the action c stand for all that no pattern names.
var universe = func() []Request {
	texts := []string{""}
	for i := 0; len(texts[i]) < 4; i++ {
		for _, c := range "ab z" {
			texts = append(texts, texts[i]+string(c))
		}
	}
	var all []Request
	for _, action := range []string{"a", "b", "ab", "c"} {
		for _, text := range texts {
			all = append(all, Request{Action: action, Resource: text})
		}
	}
	return all
}()

func randomScope(rng *rand.Rand) *Scope {
	action := []string{"a", "a", "a", "b", "*", "a*", "?"}[rng.IntN(7)]
	resource := randomText(rng, "aab **?", 3)
	if rng.IntN(5) == 0 {
		resource += " *"
	}
	return NewScope(action, resource)
}

func randomList(rng *rand.Rand, longest int) *List {
	rules := make([]Rule, rng.IntN(longest+1))
	for i := range rules {
		rules[i] = Rule{Scope: randomScope(rng), Effect: Effects[rng.IntN(3)]}
	}
	return NewList(rules)
}

func randomAccess(rng *rand.Rand) Access {
	a := Access{Rules: randomList(rng, 6), Unmatched: Ask}
	for range rng.IntN(3) {
		rules := make([]Rule, rng.IntN(3))
		for i := range rules {
			pattern := randomText(rng, "ab*?", 2) + randomText(rng, ":", 1) + randomText(rng, "ab *?", 2)
			rules[i] = Rule{Scope: NewJointScope(pattern), Effect: []Effect{Allow, Deny}[rng.IntN(2)]}
		}
		a.Gates = append(a.Gates, NewList(rules))
	}
	return a
}

// bruteLast scans a list without its index.
func bruteLast(l *List, r Request) int {
	for i, rule := range slices.Backward(l.Rules) {
		if rule.Contains(r) {
			return i
		}
	}
	return NoRule
}

func bruteEffect(a Access, r Request) Effect {
	for _, gate := range a.Gates {
		if i := bruteLast(gate, r); i != NoRule && gate.Rules[i].Effect == Deny {
			return Deny
		}
	}
	effect := a.Unmatched
	if i := bruteLast(a.Rules, r); i != NoRule {
		effect = a.Rules.Rules[i].Effect
	}
	if effect == Ask && a.Approvals != nil && bruteLast(a.Approvals, r) != NoRule {
		return Allow
	}
	return effect
}

func bruteCovers(cover []Rule, rule Rule) bool {
	list := NewList(cover)
	escapes := func(r Request) bool { return rule.Contains(r) && bruteLast(list, r) == NoRule }
	return !slices.ContainsFunc(universe, escapes)
}

func TestCoverageAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(2, 2))
	covered := 0
	for round := range 3000 {
		l := randomList(rng, 7)
		for i, rule := range l.Rules {
			alive, others := false, map[Effect]bool{}
			for _, r := range universe {
				if rule.Contains(r) {
					winner := bruteLast(l, r)
					alive = alive || winner == i
					others[l.Rules[winner].Effect] = l.Rules[winner].Effect != rule.Effect
				}
			}
			got := NewProver().Coverage(l, i)
			if got.Covered != Yes {
				witness, answer := NewProver().Find(l.DecidedBy(i))
				if answer != Yes || bruteLast(l, witness) != i {
					t.Fatalf("round %d rule %d: called alive with a false witness %q", round, i, witness)
				}
				continue
			}
			covered++
			if alive || !rule.Contains(got.Witness) || bruteLast(l, got.Witness) != got.Winner {
				t.Fatalf("round %d rule %d: falsely covered: %+v", round, i, got)
			}
			shown := l.Rules[got.Winner].Effect
			disagrees := func(later Rule) bool { return later.Effect != rule.Effect }
			alike := slices.DeleteFunc(slices.Clone(l.Rules[i+1:]), disagrees)
			if bruteCovers(l.Rules[got.Winner:got.Winner+1], rule) || shown == rule.Effect && bruteCovers(alike, rule) {
				continue
			}
			for effect, differs := range others {
				if differs && (shown == rule.Effect || effect.Weaker(shown)) {
					t.Fatalf("round %d rule %d: shows %s and misses %s", round, i, shown, effect)
				}
			}
		}
	}
	if covered < 1000 {
		t.Fatalf("only %d covered rules were generated", covered)
	}
}

func TestViolatesAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(3, 3))
	for round := range 5000 {
		a, scope := randomAccess(rng), randomScope(rng)
		if round%3 == 0 {
			approval := func() Rule { return Rule{Scope: randomScope(rng), Effect: Allow} }
			a.Approvals = NewList([]Rule{approval(), approval()})
		}
		permitted := [][]Effect{{Deny}, {Ask, Deny}, {Allow}, {Allow, Ask}, {Ask}}[rng.IntN(5)]
		breaks := func(r Request) bool { return scope.Contains(r) && !slices.Contains(permitted, bruteEffect(a, r)) }
		got, answer := NewProver().Violates(a, scope, permitted)
		if answer == Undecided || answer == No && slices.ContainsFunc(universe, breaks) {
			t.Fatalf("round %d: missed a violation", round)
		}
		if answer == Yes && (!breaks(got.Request) || a.Decide(got.Request) != got.Decision) {
			t.Fatalf("round %d: false violation %+v", round, got)
		}
	}
}

func shellList(rules ...string) *List {
	var list []Rule
	for _, rule := range rules {
		effect, resource, _ := strings.Cut(rule, " ")
		list = append(list, Rule{Scope: NewScope("shell", resource), Effect: Effect(effect)})
	}
	return NewList(list)
}

func TestCoverageWitnesses(t *testing.T) {
	for _, test := range []struct {
		rules   []string
		covered Answer
		witness string
	}{
		{[]string{"deny git push *", "allow git *"}, Yes, "git push"},
		{[]string{"deny git push *", "allow git push", "ask git push ?*", "ask git push "}, Yes, "git push"},
		{[]string{"deny git push *", "allow git push ?*"}, No, ""},
		{[]string{"deny git *", "deny git*", "allow git status"}, Yes, "git push"},
		{[]string{"deny npm *", "deny npm", "deny npm ", "deny npm ?*", "allow npm ci"}, Yes, "npm publish"},
		{[]string{`deny a\b`, "allow a/b"}, Yes, "a/b"},
		{[]string{"deny 😀", "allow ??"}, Yes, "😀"},
		{[]string{"deny 😀", "allow ?"}, No, ""},
	} {
		got := NewProver().Coverage(shellList(test.rules...), 0)
		if got.Covered != test.covered || got.Witness.Resource != test.witness {
			t.Errorf("%q: got %+v", test.rules, got)
		}
	}
}

func TestHardPatternsEndUndecided(t *testing.T) {
	rules := []string{"deny " + strings.Repeat("*a", 40) + "*" + strings.Repeat("?", 40)}
	for n := range 40 {
		rules = append(rules, fmt.Sprintf("allow *a%s", strings.Repeat("?", 40+n)))
	}
	rules = append(rules, "allow *a"+strings.Repeat("?", 80)+"*")
	if got := NewProver().Coverage(shellList(rules...), 0); got.Covered != Undecided {
		t.Fatalf("got %+v", got)
	}
}
