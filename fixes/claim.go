package fixes

import (
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// claim is what the guard holds edits to. It works that out from the edits and
// their ground, and takes no list of exceptions from whoever made them.
type claim struct {
	// permits reports whether a request may go from one effect to another.
	permits func(policy.Change) bool
	// own are the requests of the rules that the edits are about. They may also
	// change in the ways that permitsOwn accepts.
	own        []*policy.Scope
	permitsOwn func(policy.Change) bool
	// alone is set if each edited file must also say the same by itself.
	alone bool
}

// kind holds what fixes must share to be proven together.
type kind struct {
	ground finding.Ground
	// opensOwned is set if the requests of an owned rule may change.
	opensOwned bool
}

func kindOf(fix *finding.Fix) kind {
	return kind{ground: fix.Ground, opensOwned: fix.Ground == finding.Owned && !fix.Safe}
}

func never(policy.Change) bool { return false }

func always(policy.Change) bool { return true }

func narrows(change policy.Change) bool { return !change.Widens() }

// claimOf returns the claim of admitted fixes of one kind.
func (g *guard) claimOf(fixes []*finding.Fix) claim {
	k := kindOf(fixes[0])
	switch {
	case k.ground == finding.Narrows:
		return claim{permits: narrows, own: g.absentSkills(), permitsOwn: always}
	case k.opensOwned:
		c := claim{permits: never, permitsOwn: always}
		for _, fix := range fixes {
			c.own = append(c.own, fix.Rule.Scope)
		}
		return c
	default:
		return claim{permits: never, alone: k.ground == finding.Neutral}
	}
}

// absentSkills returns the requests for skills that rules name and no setup has.
func (g *guard) absentSkills() []*policy.Scope {
	var scopes []*policy.Scope
	for _, layer := range g.layers {
		for _, r := range layer.Rules {
			hasIt := func(s *opencode.Setup) bool { return s.Skills.ByID(r.Sample().Resource) != nil }
			if r.NamesSkill() && !slices.ContainsFunc(g.draft.Setups, hasIt) {
				scopes = append(scopes, r.Scope)
			}
		}
	}
	return scopes
}

// requested returns the claim of edits that put a rule in force.
func requested(asked policy.Rule) claim {
	getsEffect := func(change policy.Change) bool { return change.After.Effect == asked.Effect }
	return claim{permits: never, own: []*policy.Scope{asked.Scope}, permitsOwn: getsEffect}
}
