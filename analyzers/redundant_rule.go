package analyzers

import (
	"fmt"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "redundant-rule", Level: finding.Note,
		Summary: "A rule that changes nothing, because others already give the same effect.",
		Doc: "Later rules cover it completely and agree with it, whatever exceptions follow them. `--unsafe-fixes` " +
			"removes it if its own file holds the cover.\n\n" +
			"It also reports a rule from `disable` for a skill that a wildcard already blocks, in either order. " +
			"`--fix` removes that one with its record.",
	},
	Bad:      rules("deny shell git push --force *", "deny shell git push *"),
	Good:     rules("deny shell git push *"),
	YieldsTo: []string{"duplicate-rule", "id-mismatch", "unknown-action", "unmatchable-pattern"},
	Run:      findRedundantRules,
})

func findRedundantRules(p *Pass) {
	isDead := map[*opencode.Rule]bool{}
	isMisplaced := p.misplacedRules()
	for _, dead := range p.deadRules() {
		isDead[dead.rule] = true
		// Once a misplaced rule has moved up, what it covered may be needed again.
		if isRedundant(dead) && (!isMisplaced[dead.winner] || edit.IsOwned(p.Setup, dead.rule)) {
			p.ReportRule(dead.rule, finding.Finding{
				Message: fmt.Sprintf("%s changes nothing: %s with the same effect", dead.rule, dead.cause()),
				Advice:  "remove it",
				Related: finding.Link(dead.winner.At(), "this rule decides"),
				Fix:     removeRedundant(p, dead),
				Habit:   "covered",
			})
		}
	}
	for _, r := range p.Top {
		if !p.isFresh(r) || isDead[r] || !r.NamesSkill() || !edit.IsOwned(p.Setup, r) {
			continue
		}
		if cover := earlierCover(p, r); cover != nil {
			p.ReportRule(r, finding.Finding{
				Message: fmt.Sprintf("%s changes nothing: %s already gives that effect", r, cover),
				Advice:  "remove it",
				Related: finding.Link(cover.At(), "this rule would decide"),
				Fix:     removeOwnedUnderCover(p, r, cover),
				Habit:   "covered",
			})
		}
	}
}

// isRedundant leaves out a rule that only repeats a built-in one, and a tool that is switched off
// as well as denied. Both are written to be sure. A rule that ocvet's own key repeats is there for V2.
func isRedundant(dead deadRule) bool {
	if dead.winner == nil || dead.winner.Effect != dead.rule.Effect {
		return false
	}
	isForV2 := edit.HasOwnKey(dead.winner) && !edit.HasOwnKey(dead.rule) && isOwnKeyLostOnV2(dead.rule.Action)
	return dead.winner.Form != opencode.BuiltIn && dead.rule.Form != opencode.Switched && !isForV2
}

// earlierCover returns the rule that would give the same effect to an owned
// rule's skill without it, or nil.
func earlierCover(p *Pass, owned *opencode.Rule) *opencode.Rule {
	earlier, complete := p.before(owned)
	if !complete {
		return nil
	}
	for _, r := range slices.Backward(earlier) {
		if !p.prover.Contains(r.Scope, owned.Sample()) {
			continue
		}
		// A project's file may be absent, so only the same folder counts.
		alwaysThere := r.Plain() && r.Layer.Folder == owned.Layer.Folder
		isDuplicate := r.Key() == owned.Key() && r.Layer == owned.Layer
		if alwaysThere && r.Effect == owned.Effect && !isDuplicate {
			return r
		}
		break
	}
	return nil
}

func removeRedundant(p *Pass, dead deadRule) *finding.Fix {
	r := dead.rule
	if fix := removeOwnedUnderCover(p, r, dead.winner); fix != nil {
		return fix
	}
	if dead.how != coveredByOne || dead.winner.Layer != r.Layer || r.Form != opencode.Listed {
		return nil
	}
	return &finding.Fix{Title: "remove it", Edits: edit.Remove(r), Ground: finding.Neutral}
}

// removeOwnedUnderCover is safe only if no other file can change the cover and
// leave the rule. In V1 that is least likely for a key of the same object.
func removeOwnedUnderCover(p *Pass, owned, cover *opencode.Rule) *finding.Fix {
	if p.Generation.MergesByKey && owned.Item.Parent != cover.Item.Parent {
		return nil
	}
	return p.removeOwned(owned)
}
