package analyzers

import (
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// correct is the fix that makes a restriction match what it was meant to. An
// allow gets none, as that would let more through.
func correct(r *opencode.Rule, title string, edits []source.Edit) *finding.Fix {
	if !r.Effect.Restricts() || edits == nil {
		return nil
	}
	// A key may meet one from another file, and so change the order there.
	onlyNarrows := r.Effect == policy.Deny && r.Form == opencode.Listed
	return &finding.Fix{Title: title, Edits: edits, Unsure: !onlyNarrows}
}

// twinOf returns the rule that stands beside a faulty one and has the scope that it was meant to, or nil.
func (p *Pass) twinOf(r *opencode.Rule, meant *policy.Scope) *opencode.Rule {
	_, decider := p.decide(p.agentOf(r.Agent), meant.Sample())
	if decider == nil || decider.Layer != r.Layer || decider.Agent != r.Agent || decider.Key() != meant.Key() {
		return nil
	}
	return decider
}
