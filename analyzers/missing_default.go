package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/intent"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "missing-default", Level: finding.Warning, Security: true,
		Summary: "A list of allows that restricts nothing, because all else is allowed too.",
		Doc: "OpenCode allows what no rule matches. So a list of allowed commands or addresses limits nothing " +
			"unless a rule for `*` comes first and asks or denies. The same goes for the files that may be " +
			"edited, and for an agent whose `tools` only switch on those for reading.\n\n" +
			"It is a note for skills and subagents, for a single address, and for a list that also has restrictions, " +
			"if it is short or mostly made of those and their exceptions.",
	},
	Bad:      rules("allow shell git status *", "allow shell git diff *"),
	Good:     rules("ask shell *", "allow shell git status *", "allow shell git diff *"),
	YieldsTo: []string{"duplicate-rule"},
	Run:      findMissingDefaults,
})

// listName names the rules that one file gives one agent, or all, for one action.
type listName struct {
	layer         *opencode.Layer
	agent, action string
}

func findMissingDefaults(p *Pass) {
	actions := []string{p.Generation.Shell, "webfetch", "edit", p.Generation.Subagent, opencode.SkillAction}
	var order []listName
	lists := map[listName][]*opencode.Rule{}
	for _, r := range p.freshRules {
		if r.Form == opencode.Policy || !slices.Contains(actions, r.Action) {
			continue
		}
		name := listName{layer: r.Layer, agent: r.Agent, action: r.Action}
		if lists[name] == nil {
			order = append(order, name)
		}
		lists[name] = append(lists[name], r)
	}
	for _, name := range order {
		agent := p.agentOf(name.agent)
		if agent == nil || !mayLackDefault(lists[name]) || !allowsByDefault(p, agent, name.action) {
			continue
		}
		idle := idleAllows(p, agent, lists[name])
		if level := allowListLevel(p, idle, lists[name]); level != finding.Off {
			reportMissingDefault(p, agent, idle, level)
		}
	}
	for _, agent := range p.Agents {
		p.checkToolList(agent)
	}
}

// mayLackDefault reports whether a list has an allow, and no mangled catch-all, which has its own finding.
func mayLackDefault(rules []*opencode.Rule) bool {
	isAllow := func(r *opencode.Rule) bool { return r.Effect == policy.Allow }
	meansAll := func(r *opencode.Rule) bool { return unmangled(r.Resource) == "*" }
	return slices.ContainsFunc(rules, isAllow) && !meansAll(rules[0])
}

// longList is how many allows are evidently an allow list, even beside restrictions.
const longList = 4

// allowListLevel says how sure it is that idle allows, among some rules, were meant to shut out the rest.
func allowListLevel(p *Pass, idle, among []*opencode.Rule) finding.Level {
	if len(idle) == 0 {
		return finding.Off
	}
	first := idle[0]
	onlyAllows := len(idle) == len(among)
	switch first.Action {
	case p.Generation.Shell, "webfetch":
		if len(idle) >= longList && !isAboutSomePrograms(idle, among) || len(idle) > 1 && onlyAllows {
			return finding.Warning
		}
		if len(idle) > 1 || onlyAllows && first.Action == "webfetch" && !isCatchAll(first) {
			return finding.Note
		}
	case "edit":
		_, isOutside := opencode.BelowRoot(first.Resource, p.SearchPath.Home)
		// Tools keep their own files in folders that start with a dot.
		isPair := len(idle) == 2 && !slices.ContainsFunc(idle, func(r *opencode.Rule) bool {
			return strings.IndexAny(r.Resource, ".~/*") == 0
		})
		if (first.Agent != "" || len(idle) > 2 || isPair) && onlyAllows && !isOutside {
			return finding.Warning
		}
	default:
		if (first.Agent != "" || len(idle) > 1) && onlyAllows && !overridesDeny(p, first) { // else they may be its exceptions
			return finding.Note
		}
	}
	return finding.Off
}

// isAboutSomePrograms reports whether a list only sorts the uses of a few programs: it is mostly
// restrictions and their exceptions, or it restricts more than it allows, and of the same programs.
func isAboutSomePrograms(idle, among []*opencode.Rule) bool {
	restricted := map[string]bool{}
	for _, r := range among {
		if r.Effect.Restricts() {
			restricted[intent.ProgramOf(r.Resource)] = true
		}
	}
	isOfOtherProgram := func(r *opencode.Rule) bool { return !restricted[intent.ProgramOf(r.Resource)] }
	return len(among) > 3*len(idle) || len(among) > 2*len(idle) && !slices.ContainsFunc(idle, isOfOtherProgram)
}

// allowsByDefault reports whether it is OpenCode's own rule that allows what
// nobody mentions, and no default may be among what is unseen or dropped.
func allowsByDefault(p *Pass, agent *opencode.Agent, action string) bool {
	effect, decider := p.decide(agent, p.Scope(action, "*").Sample())
	isUnseen := func(r *opencode.Rule) bool { return r.Unknown }
	concernsAgent := func(loss opencode.Fact) bool { return loss.AgentID() == "" || loss.AgentID() == agent.ID }
	return effect == policy.Allow && decider != nil && decider.Form == opencode.BuiltIn &&
		!slices.ContainsFunc(agent.Rules, isUnseen) && !slices.ContainsFunc(p.Losses(), concernsAgent)
}

// idleAllows returns the allows among some rules that are no exception to a restriction.
func idleAllows(p *Pass, agent *opencode.Agent, rules []*opencode.Rule) []*opencode.Rule {
	restricting := slices.DeleteFunc(slices.Clone(agent.Rules), func(r *opencode.Rule) bool {
		return !r.Effect.Restricts()
	})
	restrictions := policy.Access{Rules: opencode.ListOf(restricting), Unmatched: policy.Allow}
	return slices.DeleteFunc(slices.Clone(rules), func(r *opencode.Rule) bool {
		return r.Effect != policy.Allow || p.prover.Decide(restrictions, r.Sample()).Effect != policy.Allow
	})
}

func reportMissingDefault(p *Pass, agent *opencode.Agent, allows []*opencode.Rule, level finding.Level) {
	first := allows[0]
	all := p.Scope(first.Action, "*")
	list := fmt.Sprintf("%s limits nothing", first)
	if len(allows) > 1 {
		list = fmt.Sprintf("%s and %d more limit nothing", first, len(allows)-1)
	}
	f := finding.Finding{
		Message: fmt.Sprintf("%s: OpenCode allows what no rule matches, so %s",
			list, outcome(p.example(agent, all, all.Sample()), policy.Allow, first.Agent)),
		Advice: fmt.Sprintf(`put a rule that asks or denies %s "*" above the other rules for %[1]s`, first.Action),
		Habit:  "no default",
		Level:  level,
	}
	if overridesDeny(p, first) {
		f.Advice += "; if it asks, repeat the earlier denies after it"
	}
	p.ReportRule(first, f)
}

// overridesDeny reports whether a catch-all beside the rule would come after a deny that is written elsewhere.
func overridesDeny(p *Pass, r *opencode.Rule) bool {
	return slices.ContainsFunc(p.Top, func(other *opencode.Rule) bool {
		isEarlier := r.Agent != "" || p.precedes(other.Layer, r.Layer)
		return other.Effect == policy.Deny && isEarlier && other.Scope.Action.Match(r.Action)
	})
}
