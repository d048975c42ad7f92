package analyzers

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"ocvet/internal/catalogue"
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "saved-approval", Level: finding.Warning, Security: true,
		Summary: "An answer of \"always\" that V2 saved, and that now overrides a rule which asks.",
		Doc: "V2 saves each \"always\" for the whole project and all its agents, as a pattern that is often broader " +
			"than the prompt was. It then beats every ask, but no deny. After one \"always\" on a `.env` file, every " +
			"read is allowed for good. After one on `git reset`, the first config below no longer asks before " +
			"`git reset --hard`.\n\n" +
			"Only `check --live` sees approvals. It is a warning if one overrides a specific ask or the `.env` " +
			"prompt. It is a note if one switches off a tool's general prompt, or lets a harmless command past a " +
			"broader ask. The finding gives the OpenCode command that removes the approval.",
	},
	Bad:          rules("ask shell *", "ask shell git reset --hard*"),
	Good:         rules("ask shell *", "deny shell git reset --hard*"),
	NeedsHistory: true,
	Run:          findSavedApprovals,
})

// override is an ask that an approval beats.
type override struct {
	ask *opencode.Rule
	// request is one that would ask without the approval.
	request policy.Request
	level   finding.Level
}

func findSavedApprovals(p *Pass) {
	for _, approval := range p.Approvals {
		overrides := overridesOf(p, approval)
		if len(overrides) == 0 {
			continue
		}
		worst := slices.MaxFunc(overrides, func(a, b override) int { return int(a.level) - int(b.level) })
		f := finding.Finding{
			At:    approval.At(),
			Level: worst.level,
			Message: fmt.Sprintf("a saved \"always\" allows %s %q for every agent, which overrides %s: %s no longer asks",
				approval.Action, approval.Resource, askName(worst.ask), opencode.Showable(worst.request)),
			Advice: "remove it with: " + RemoveApproval(approval),
			Detail: approval.Action + " " + approval.Resource,
		}
		for _, o := range overrides {
			if o.ask.Form != opencode.BuiltIn {
				f.Related = append(f.Related, finding.Related{At: o.ask.At(), Message: "this ask is overridden"})
			}
		}
		p.Report(f)
	}
}

// RemoveApproval returns the command that makes OpenCode forget an approval.
func RemoveApproval(approval *opencode.Rule) string {
	return "opencode api DELETE /api/permission/saved/" + url.PathEscape(approval.SavedID)
}

func askName(ask *opencode.Rule) string {
	if ask.Form == opencode.BuiltIn {
		return "the built-in " + ask.String()
	}
	return ask.String()
}

// overridesOf returns, once each, the asks that an approval beats and that are worth a finding.
func overridesOf(p *Pass, approval *opencode.Rule) []override {
	var overrides []override
	for _, agent := range p.Agents {
		if agent.Internal() {
			continue
		}
		for _, i := range agent.Access.Rules.Overlapping(approval.Scope) {
			ask := agent.Rules[i]
			level, matters := overrideLevel(p, approval, ask)
			if !matters || slices.ContainsFunc(overrides, func(o override) bool { return o.ask == ask }) {
				continue
			}
			request, answer := p.prover.Find(policy.Within(approval.Scope).And(agent.Access.Rules.DecidedBy(i)))
			if answer == policy.Yes && p.decides(ask, agent, request) {
				overrides = append(overrides, override{ask: ask, request: request, level: level})
			}
		}
	}
	return overrides
}

// overrideLevel reports false for what "always" is meant for: to let one command past a general prompt.
func overrideLevel(p *Pass, approval, ask *opencode.Rule) (finding.Level, bool) {
	if ask.Effect != policy.Ask {
		return 0, false
	}
	if strings.Trim(ask.Resource, "*") == "" {
		return finding.Note, approval.Resource == "*"
	}
	isWithinAsk := p.prover.Covers(ask.Scope, approval.Scope) == policy.Yes
	isNarrower := isWithinAsk && p.prover.Covers(approval.Scope, ask.Scope) == policy.No
	entry := catalogue.Lookup(approval.Resource)
	if approval.Action == p.Generation.Shell && isNarrower && entry != nil && entry.Harmless {
		return finding.Note, true
	}
	return finding.Warning, true
}
