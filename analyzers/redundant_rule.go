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
		Doc: "Later rules cover it completely and agree with it. `--unsafe-fixes` removes it if its own file holds the " +
			"cover.\n\n" +
			"It also reports a rule from `disable` for a skill that a wildcard already blocks, in either order. `--fix` " +
			"removes that one with its record.",
	},
	Bad:      rules("deny shell git push --force *", "deny shell git push *"),
	Good:     rules("deny shell git push *"),
	YieldsTo: []string{"duplicate-rule", "id-mismatch", "unknown-action", "unmatchable-pattern"},
	Run:      findRedundantRules,
})

func findRedundantRules(p *Pass) {
	covered := map[*opencode.Rule]bool{}
	for _, dead := range p.deadRules() {
		r, winner := dead.rule, dead.winner
		if covered[r] = true; winner == nil || winner.Effect != r.Effect || winner.Form == opencode.BuiltIn || r.Form == opencode.Switched {
			continue
		}
		f := finding.Finding{
			Message: fmt.Sprintf("%s changes nothing: %s with the same effect", r, dead.cover()),
			Advice:  "remove it", Related: finding.Link(winner.At(), "this rule decides"),
		}
		if f.Fix = p.removeCovered(r, winner); f.Fix == nil && dead.alone && winner.Layer == r.Layer && r.Form == opencode.Listed {
			f.Fix = &finding.Fix{Title: "remove it", Edits: r.Layer.Doc.Remove(r.Item), Ground: finding.Neutral}
		}
		p.ReportRule(r, f)
	}
	for i, r := range p.Top {
		if !covered[r] && r.NamesSkill() && edit.OriginOf(p.Setup, r) != edit.NotOwned {
			p.reportOwnedUnderWildcard(r, p.Top[:i])
		}
	}
}

// removeCovered is safe only if no other file can change the cover and leave the
// rule. In V1 that is least likely for a key of the same object.
func (p *Pass) removeCovered(owned, cover *opencode.Rule) *finding.Fix {
	if p.Generation.MergesByKey && owned.Item.Parent != cover.Item.Parent {
		return nil
	}
	return p.removeOwned(owned, true)
}

func (p *Pass) reportOwnedUnderWildcard(owned *opencode.Rule, earlier []*opencode.Rule) {
	request := owned.Sample()
	for _, r := range slices.Backward(earlier) {
		if !r.Unknown && (!r.MayOverlap(owned.Scope) || !p.prover.Contains(r.Scope, request)) {
			continue
		}
		// A project's file may be absent, so only the same folder counts.
		if r.Plain() && r.Effect == owned.Effect && r.Layer.Folder == owned.Layer.Folder && (r.Key() != owned.Key() || r.Layer != owned.Layer) {
			p.ReportRule(owned, finding.Finding{
				Message: fmt.Sprintf("%s changes nothing: %s already gives that effect", owned, r),
				Advice:  "remove it", Related: finding.Link(r.At(), "this rule would decide"), Fix: p.removeCovered(owned, r),
			})
		}
		return
	}
}
