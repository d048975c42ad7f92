package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/words"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "unlocked-default", Level: finding.Warning, Security: true,
		Summary: "A broad top-level allow that undoes one of OpenCode's own safeguards.",
		Doc: "Top-level rules come after the built-in ones. So allowing `edit` lets the read-only `plan` and `explore` " +
			"agents edit, and allowing `read` lets any agent read `.env` files unasked. Both are allowed by default where " +
			"it is safe, so such a rule can often just go.\n\n" +
			"It is a note if the rule only asks, or covers only some files. `--unsafe-fixes` writes the safeguards back.",
	},
	Bad:      rules("allow edit *"),
	Good:     rules("ask shell *"),
	YieldsTo: []string{"duplicate-rule", "shadowed-rule"},
	Run:      findUnlockedDefaults,
})

var (
	readOnlyAgents = []string{"plan", "explore"}
	envFiles       = []string{".env", ".env.local"}
)

func findUnlockedDefaults(p *Pass) {
	edits, reads := policy.NewScope("edit", "*"), policy.NewScope("read", "*")
	for i, r := range p.Top {
		if !r.Plain() || r.Effect == policy.Deny || p.Generation.RelativePaths && isFullPath(r.Resource, p.SearchPath.Home) {
			continue
		}
		f := finding.Finding{Level: finding.Note}
		var results, advice []string
		if agents, request := p.unlockedAgents(r, edits); agents != nil {
			results = append(results, fmt.Sprintf("%s %s for the read-only %s", opencode.Showable(request), r.Effect.Outcome(), words.List(agents)))
			advice = append(advice, "deny edit in the rules of "+words.List(agents))
			if r.Effect == policy.Allow && p.isBroad(r, "edit") {
				f.Level, f.Fix = finding.Warning, p.lockAgent(r, agents[0])
			}
		}
		if request, unlocked := p.unlockedEnv(r, reads); unlocked {
			results = append(results, request.String()+" no longer asks")
			advice = append(advice, `follow it with rules that ask before reading "*.env" and "*.env.*"`)
			if p.isBroad(r, "read") {
				f.Level, f.Fix = finding.Warning, cmp.Or(f.Fix, lockEnv(r))
			}
		}
		if results != nil {
			f.Message = fmt.Sprintf("%s comes after OpenCode's built-in rules, so %s", r, strings.Join(results, ", and "))
			// After a restriction, the rule is needed.
			if f.Advice = strings.Join(advice, " and "); undisturbed(r, p.Top[:i]) {
				f.Advice = "remove it, or " + f.Advice
			}
			p.ReportRule(r, f)
		}
	}
}

func isFullPath(pattern, home string) bool {
	_, full := belowRoot(pattern, home)
	return full
}

// isBroad reports whether a rule covers files of any kind, in any folder.
func (p *Pass) isBroad(r *opencode.Rule, action string) bool {
	return p.prover.Contains(r.Scope, policy.Request{Action: action, Resource: "src/main.go"}) &&
		p.prover.Contains(r.Scope, policy.Request{Action: action, Resource: "docs/guide/index.txt"})
}

// unlockedAgents returns the read-only agents that the rule lets edit.
func (p *Pass) unlockedAgents(r *opencode.Rule, edits *policy.Scope) ([]string, policy.Request) {
	if !r.MayOverlap(edits) {
		return nil, policy.Request{}
	}
	request := policy.Request{Action: "edit", Resource: "src/main.go"}
	if !p.prover.Contains(r.Scope, request) {
		request.Resource = r.Sample().Resource
	}
	var unlocked []string
	for _, id := range readOnlyAgents {
		if agent := p.Agent(id); agent != nil && agent.BuiltIn && !strings.Contains(request.Resource, "plan") {
			if _, decider := p.decide(agent, request); decider == r {
				unlocked = append(unlocked, id)
			}
		}
	}
	return unlocked, request
}

func (p *Pass) unlockedEnv(r *opencode.Rule, reads *policy.Scope) (policy.Request, bool) {
	if r.Effect == policy.Allow && r.MayOverlap(reads) && !strings.Contains(r.Resource, ".env") {
		for _, name := range envFiles {
			request := policy.Request{Action: "read", Resource: name}
			if _, decider := p.decide(p.ordinary, request); decider == r {
				return request, true
			}
		}
	}
	return policy.Request{}, false
}

func (p *Pass) lockAgent(r *opencode.Rule, id string) *finding.Fix {
	if slices.ContainsFunc(p.Agent(id).Own, func(own *opencode.Rule) bool { return own.Scope.Action.Match("edit") }) {
		return nil
	}
	title, deny := fmt.Sprintf("give %s its edit deny back", id), edit.Spec{Action: "edit", Resource: "*", Effect: policy.Deny}
	fix := &finding.Fix{Title: title, Edits: edit.AddAgentRules(r.Layer, id, deny), Unsure: true}
	if id != "plan" {
		return fix
	}
	plans := edit.Spec{Action: "edit", Resource: p.Generation.PlanFiles, Effect: policy.Allow}
	return &finding.Fix{Title: title, Edits: edit.AddAgentRules(r.Layer, id, deny, plans), Unsure: true, Fallback: fix}
}

func lockEnv(r *opencode.Rule) *finding.Fix {
	return &finding.Fix{Title: "ask before reading .env files", Unsure: true, Edits: edit.FollowedBy(r,
		edit.Spec{Action: "read", Resource: "*.env", Effect: policy.Ask},
		edit.Spec{Action: "read", Resource: "*.env.*", Effect: policy.Ask},
		edit.Spec{Action: "read", Resource: "*.env.example", Effect: policy.Allow},
	)}
}
