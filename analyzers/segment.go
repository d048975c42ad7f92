package analyzers

import (
	"slices"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
)

// segment is a stretch of rules that have one folder and one agent, or none.
// Setups that load the same files share their segments, and so the index of each.
type segment struct {
	rules []*opencode.Rule
	// list holds the same rules. In it, none that cannot be seen matches.
	list *policy.List
	// position gives each rule's index.
	position map[*opencode.Rule]int
	// hasUnknown is set if some rule cannot be seen whole.
	hasUnknown bool
}

// segmentKey identifies a segment across setups.
type segmentKey struct {
	first, last *opencode.Rule
	length      int
}

// segments splits the top-level rules, or an agent's own, where the folder changes.
func (r *run) segments(rules []*opencode.Rule) []*segment {
	var all []*segment
	for len(rules) > 0 {
		length := 1
		for length < len(rules) && rules[length].Layer.Folder == rules[0].Layer.Folder {
			length++
		}
		stretch := rules[:length]
		key := segmentKey{first: stretch[0], last: stretch[length-1], length: length}
		all = append(all, lazy.Remember(r.segmentsByKey, key, func() *segment { return newSegment(stretch) }))
		rules = rules[length:]
	}
	return all
}

func newSegment(rules []*opencode.Rule) *segment {
	s := &segment{rules: rules, list: prove.SeenRules(rules), position: make(map[*opencode.Rule]int, len(rules))}
	for i, rule := range rules {
		s.position[rule] = i
		s.hasUnknown = s.hasUnknown || rule.Unknown
	}
	return s
}

// segmentsFor returns those of an agent's own rules or, given no agent, of the top-level ones.
func (p *Pass) segmentsFor(agent string) []*segment {
	return lazy.Remember(p.segmentsByAgent, agent, func() []*segment {
		if agent == "" {
			return p.segments(p.Top)
		}
		if declared := p.Declared(agent); declared != nil {
			return p.segments(declared.Own)
		}
		return nil
	})
}

// segmentOf returns the segment that holds a rule, or nil if the rule is not in force.
func (p *Pass) segmentOf(r *opencode.Rule) *segment {
	for _, s := range p.segmentsFor(r.Agent) {
		if _, holds := s.position[r]; holds {
			return s
		}
	}
	return nil
}

// holdsFresh reports whether a segment is of a folder that no earlier setup has.
func (p *Pass) holdsFresh(s *segment) bool {
	return p.isFresh(s.rules[0]) || p.isFresh(s.rules[len(s.rules)-1])
}

// before returns the rules that files put before one and that may overlap it, in
// order. It reports false if some rule cannot be seen, so that there may be more.
func (p *Pass) before(r *opencode.Rule) (rules []*opencode.Rule, complete bool) {
	chain := p.segmentsFor("")
	if r.Agent != "" {
		chain = slices.Concat(chain, p.segmentsFor(r.Agent))
	}
	complete = true
	for _, s := range chain {
		complete = complete && !s.hasUnknown
		own, holdsRule := s.position[r]
		for _, other := range s.overlapping(r.Scope) {
			if !holdsRule || s.position[other] < own {
				rules = append(rules, other)
			}
		}
		if holdsRule {
			break
		}
	}
	return rules, complete
}

// overlapping returns the segment's rules that may decide a request of the scope, in order.
func (s *segment) overlapping(scope *policy.Scope) []*opencode.Rule {
	return s.rulesAt(s.list.Overlapping(scope))
}

// after returns the rules that follow one of the segment's and may overlap it.
func (s *segment) after(r *opencode.Rule) []*opencode.Rule {
	return s.rulesAt(slices.Collect(s.list.OverlappingAfter(r.Scope, s.position[r])))
}

// exceptionsTo returns the later rules that give another effect to just a part of a rule's requests.
func (s *segment) exceptionsTo(prover *policy.Prover, r *opencode.Rule) []*opencode.Rule {
	return slices.DeleteFunc(s.rulesAt(s.list.Inside(r.Scope, s.position[r])), func(other *opencode.Rule) bool {
		return other.Effect == r.Effect || !isNarrower(prover, other, r)
	})
}

func (s *segment) rulesAt(indexes []int) []*opencode.Rule {
	rules := make([]*opencode.Rule, len(indexes))
	for i, index := range indexes {
		rules[i] = s.rules[index]
	}
	return rules
}

// decidedBy returns the requests for which the rule is the segment's last match.
func (s *segment) decidedBy(r *opencode.Rule) policy.Region { return s.list.DecidedBy(s.position[r]) }

// unmatched returns the requests that no rule of the segments matches.
func unmatched(segments []*segment) policy.Region {
	var region policy.Region
	for _, s := range segments {
		region = region.And(s.list.DecidedBy(policy.NoRule))
	}
	return region
}

func covers(prover *policy.Prover, outer, inner *opencode.Rule) bool {
	return prover.Covers(outer.Scope, inner.Scope) == policy.Yes
}

// isNarrower reports whether a rule matches some of another's requests, and nothing else.
func isNarrower(prover *policy.Prover, r, other *opencode.Rule) bool {
	return covers(prover, other, r) && !covers(prover, r, other)
}
