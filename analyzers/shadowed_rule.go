package analyzers

import (
	"fmt"
	"slices"
	"sync"

	"ocvet/internal/finding"
	"ocvet/internal/intent"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "shadowed-rule", Level: finding.Warning, Security: true,
		Summary: "A rule that never applies, because later rules cover it and say otherwise.",
		Doc: "The last matching rule wins, not the most specific. The cover may be one rule or several together. It " +
			"is an error if a deny becomes an allow, and a note for a bare command that does nothing, such as `rm`, " +
			"and still asks. So is a tool that is switched off for an agent whose own `permission` asks for it. " +
			"`--unsafe-fixes` moves a dead restriction after its shadow, or a `*` above it.\n\n" +
			"A rule that covers several, such as a `*` that comes last, gets one finding for them all.\n\n" +
			"In V1 a key keeps the place that it had in an earlier file, so a project's rule can lose to the " +
			"global `*`. If two files have the same keys, as an agent's entry in `opencode.json` and its Markdown " +
			"file may, the finding is in the first, since only its order counts.",
	},
	Bad:      rules("deny shell git push *", "allow shell git *"),
	Good:     rules("allow shell git *", "deny shell git push *"),
	YieldsTo: []string{"duplicate-rule", "id-mismatch", "unknown-action", "wildcard-blocker"},
	Run:      findShadowedRules,
})

func findShadowedRules(p *Pass) {
	order := sync.OnceValue(p.keyOrder)
	advice := innerShadows(p)
	adviseOnRepeatedDefaults(p, advice)
	for _, dead := range p.deadRules() {
		// A winner that matches no real request overrides nothing, and other rules say what is wrong with both.
		if dead.isShadowed() && !p.winsNothing(dead.winner) {
			reportShadowed(p, dead, order(), advice[dead.winner])
		}
	}
}

func (p *Pass) winsNothing(r *opencode.Rule) bool {
	return r.Plain() && (p.Generation.Misnamed[r.Action] != "" || p.IsUnseenPath(r))
}

func reportShadowed(p *Pass, dead deadRule, order keyOrder, adviceOnWinner string) {
	r, winner := dead.rule, dead.winner
	result := outcome(p.tellingWitness(dead), winner.Effect, r.Agent)
	f := finding.Finding{
		Message: fmt.Sprintf("%s never applies: %s, so %s", r, dead.cause(), result),
		Related: finding.Link(winner.At(), "this rule wins"),
		Advice:  adviseOnRemoval(p, dead),
	}
	if r.Effect == policy.Deny && winner.Effect == policy.Allow {
		f.Level = finding.Error
	}
	isIdleCommand := r.Action == p.Generation.Shell && intent.IsUselessAlone(r.Resource)
	asksInstead := r.Form == opencode.Switched && dead.how == replaced && winner.Effect == policy.Ask && r.Agent != ""
	if isIdleCommand && winner.Effect.Restricts() || asksInstead || switchesOffOnlyPatch(r) {
		f.Level = finding.Note
	}
	overrides := fmt.Sprintf("%s comes later and overrides %s, so %s", winner, r, result)
	if comesAfterTools(r, winner) {
		f.Advice = `write what "tools" says under "permission", below the rule for "*": OpenCode takes its keys first`
		f.Root = &finding.Root{At: winner.At(), Message: overrides, Advice: f.Advice}
		p.ReportRule(r, f)
		return
	}
	keys := order.decidingElsewhere(r, winner)
	if f.Advice == "" && keys != nil && p.isFresh(keys.loser.rule) {
		p.Report(keys.pointAt(f, r, overrides))
		return
	}
	if f.Advice == "" {
		f.Advice = adviseOnHiddenOrder(p, dead, keys)
	}
	if f.Advice != "" {
		f.Habit = f.Advice
		p.ReportRule(r, f)
		return
	}
	const why = ", since the last match wins"
	f.Root = &finding.Root{
		At:      winner.At(),
		Message: overrides,
		Advice:  "move it above the rules that it overrides" + why,
	}
	switch {
	case isCatchAll(winner) && (!isCatchAll(r) || winner.Scope.Action.MatchesAll()):
		f.Advice = "move that rule first, above this one" + why
		f.Root.Advice = "move it first, above the rules that it overrides" + why
	case hasExceptions(p, r, winner):
		f.Advice = "move that rule above this one" + why
	default:
		f.Advice = "move it after that rule" + why
	}
	if adviceOnWinner != "" {
		f.Advice = adviceOnWinner + why
		f.Root.Advice = f.Advice
	}
	if winner.Layer == r.Layer {
		f.Fix = putInForce(p, r, winner)
	}
	p.ReportRule(r, f)
}

// tellingWitness returns, for a lost allow of a whole program, one of its everyday uses and not a risky one.
func (p *Pass) tellingWitness(dead deadRule) policy.Request {
	r := dead.rule
	agent := p.agentOf(r.Agent)
	if r.Effect != policy.Allow || agent == nil || !intent.HasSubcommands(commandOf(r)) {
		return dead.witness
	}
	examples := r.Examples()
	for _, example := range slices.Backward(examples[:len(examples)-1]) {
		if p.decides(dead.winner, agent, example) {
			return example
		}
	}
	return dead.witness
}

// comesAfterTools reports whether a rule for every action wins only as the tools beside it have the other's key.
func comesAfterTools(r, winner *opencode.Rule) bool {
	if winner.Form != opencode.Keyed || winner.ActionNode == nil || !winner.Scope.Action.MatchesAll() {
		return false
	}
	tools := winner.ActionNode.Parent.Parent.Get("tools")
	isListed := r.ActionNode != nil && tools.Get(r.ActionNode.Text) != nil
	return isListed && r.Layer == winner.Layer && (r.Form == opencode.Switched || winner.Item.Start < r.Item.Start)
}

// misplacedRules returns the rules that shadow others, and so are to move up.
func (p *Pass) misplacedRules() map[*opencode.Rule]bool {
	if p.misplaced != nil {
		return p.misplaced
	}
	p.misplaced = map[*opencode.Rule]bool{}
	for _, dead := range p.deadRules() {
		if dead.isShadowed() {
			p.misplaced[dead.winner] = true
		}
	}
	return p.misplaced
}
