package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/intent"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/words"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "unlocked-default", Level: finding.Warning, Security: true,
		Summary: "A broad allow that undoes one of OpenCode's own safeguards.",
		Doc: "Top-level rules come after the built-in ones. So allowing `edit` lets the read-only `plan` and " +
			"`explore` agents edit, and allowing `read` lets any agent read `.env` files unasked. Both are allowed " +
			"by default where it is safe, so such a rule can often just go.\n\n" +
			"It is a note if the rule only asks, covers only some files, unlocks only `explore`, or is one agent's " +
			"own. In a config that allows the shell but for single commands, or only lists allowed tools, the lost " +
			"prompt for `.env` is a note too. So is the unlocked `plan` there, if the config allows every action " +
			"or restricts nothing, and does not set that agent up. The prompt is also a note where no file is " +
			"guarded and a rule allows `cat .env` or the like.\n\n" +
			"`--unsafe-fixes` removes the rule, or writes the safeguards back.",
	},
	Bad:      rules("allow edit *"),
	Good:     rules("ask shell *"),
	YieldsTo: []string{"duplicate-rule", "shadowed-rule", "unmatchable-pattern"},
	Run:      findUnlockedDefaults,
})

var (
	readOnlyAgents = []string{"plan", "explore"}
	envFiles       = []string{".env", ".env.local", "app/.env"}
)

// Two files that have nothing in common. A rule that matches both is a broad one.
const (
	sourceFile = "src/main.go"
	otherFile  = "docs/guide/index.txt"
)

// unlocking is one safeguard that a rule undoes.
type unlocking struct {
	result, advice string
	level          finding.Level
	// fix is set only if the rule undoes the safeguard for files of any kind.
	fix *finding.Fix
}

func findUnlockedDefaults(p *Pass) {
	for _, r := range p.Top {
		if mayUnlock(p, r) {
			reportUnlocked(p, r, slices.Concat(unlockedAgents(p, r), unlockedEnv(p, r)))
		}
	}
	for _, agent := range p.Agents {
		for _, r := range agent.Own {
			if mayUnlock(p, r) {
				reportUnlocked(p, r, unlockedEnv(p, r))
			}
		}
	}
}

func mayUnlock(p *Pass, r *opencode.Rule) bool {
	return p.isFresh(r) && r.Plain() && r.Effect != policy.Deny && !p.matchesNoRealRequest(r)
}

func reportUnlocked(p *Pass, r *opencode.Rule, unlocked []unlocking) {
	// A catch-all in the wrong place is one mistake. What it still unlocks shows once it has moved.
	if unlocked == nil || isCatchAll(r) && p.misplacedRules()[r] {
		return
	}
	f := finding.Finding{Level: finding.Note}
	var results, advice []string
	for _, u := range unlocked {
		results = append(results, u.result)
		advice = append(advice, u.advice)
		f.Level = max(f.Level, u.level)
		f.Fix = cmp.Or(f.Fix, u.fix)
	}
	f.Message = fmt.Sprintf("%s comes after OpenCode's built-in rules, so %s", r, strings.Join(results, ", and "))
	f.Advice = strings.Join(advice, " and ")
	// Only a rule for files of any kind is worth the search, as a list may hold thousands of the others.
	if (isCatchAll(r) || f.Fix != nil) && isNeedless(p, r) {
		f.Advice = "remove it, or " + f.Advice
		if f.Level == finding.Warning || f.Fix != nil && r.Action != "edit" {
			f.Fix = withRemoval(r, f.Fix)
		}
	}
	f.Habit = f.Advice
	p.ReportRule(r, f)
}

// isNeedless reports whether an allow does nothing but undo safeguards. One for
// several actions also lifts other prompts, and one after a restriction is needed.
func isNeedless(p *Pass, r *opencode.Rule) bool {
	if r.Effect != policy.Allow || !r.Scope.Action.IsLiteral() {
		return false
	}
	earlier, complete := p.before(r)
	unlocksToo := func(other *opencode.Rule) bool { return other.Effect == policy.Allow && covers(p.prover, other, r) }
	return complete && undisturbed(r, earlier) && !slices.ContainsFunc(earlier, unlocksToo)
}

func coversAnyFile(p *Pass, r *opencode.Rule, action string) bool {
	return p.prover.Contains(r.Scope, policy.Request{Action: action, Resource: sourceFile}) &&
		p.prover.Contains(r.Scope, policy.Request{Action: action, Resource: otherFile})
}

// unlockedAgents says which read-only agents the rule lets edit, if any.
func unlockedAgents(p *Pass, r *opencode.Rule) []unlocking {
	if !r.Scope.Action.Match("edit") {
		return nil
	}
	request := policy.Request{Action: "edit", Resource: sourceFile}
	if !p.prover.Contains(r.Scope, request) {
		request.Resource = p.Scope("edit", r.Resource).Example().Resource
	}
	if strings.Contains(request.Resource, "plan") { // the plan agent is meant to write plans
		return nil
	}
	ids := slices.DeleteFunc(slices.Clone(readOnlyAgents), func(id string) bool {
		agent := p.Agent(id)
		return agent == nil || !agent.BuiltIn || !p.decides(r, agent, request)
	})
	if len(ids) == 0 {
		return nil
	}
	u := unlocking{
		result: fmt.Sprintf("%s for the read-only %s", outcome(request, r.Effect, ""), words.List(ids)),
		advice: "deny edit in the rules of " + words.List(ids),
	}
	if r.Effect == policy.Allow && coversAnyFile(p, r, "edit") {
		if slices.Contains(ids, "plan") {
			u.advice += " (and after that allow plan its folder of plans)"
		}
		u.fix = restoreEditDeny(p, r, ids[0])
		// Plan is the one that people rely on to change nothing.
		if slices.Contains(ids, "plan") && !allowsAllOnPurpose(p, r) {
			u.level = finding.Warning
		}
	}
	return []unlocking{u}
}

// unlockedEnv says which .env file the rule lets agents read unasked, if any.
func unlockedEnv(p *Pass, r *opencode.Rule) []unlocking {
	if r.Effect != policy.Allow || !r.Scope.Action.Match("read") || strings.Contains(r.Resource, ".env") {
		return nil
	}
	for _, name := range envFiles {
		request := policy.Request{Action: "read", Resource: name}
		if !p.decides(r, p.agentOf(r.Agent), request) || r.Agent != "" && !asksByDefault(p, request) {
			continue
		}
		// Every folder's allow takes in a .env there, which is no news.
		if strings.Contains(name, "/") && !coversAnyFile(p, r, "read") || isMissedByLaterRule(p, r, request) {
			continue
		}
		u := unlocking{
			result: request.String() + " no longer asks",
			advice: `follow it with rules that ask before reading "*.env" and "*.env.*"`,
		}
		if r.Agent != "" { // listing an agent's tools is a common idiom
			u.result += fmt.Sprintf(" for agent %q", r.Agent)
		} else if coversAnyFile(p, r, "read") {
			u.fix = restoreEnvPrompt(r)
			if !wantsNoPrompts(p, r) && !showsEnvAnyway(p) {
				u.level = finding.Warning
			}
		}
		return []unlocking{u}
	}
	return nil
}

// isMissedByLaterRule reports whether the allow's owner follows it with a restriction that was meant
// for the request. That rule's pattern is then the mistake, and has its own finding.
func isMissedByLaterRule(p *Pass, allow *opencode.Rule, request policy.Request) bool {
	later := allow.Layer.Rules[slices.Index(allow.Layer.Rules, allow)+1:]
	return slices.ContainsFunc(later, func(r *opencode.Rule) bool {
		if r.Agent != allow.Agent || r.Action != request.Action || !r.Effect.Restricts() || !r.Plain() {
			return false
		}
		isMeant := func(pattern string) bool { return p.Scope(r.Action, pattern).Contains(request) }
		return slices.ContainsFunc(intent.Read(p.contextOf(r, r.Action), r.Resource).Meant, isMeant)
	})
}

// manyTools is how many allows of whole tools, with no restriction among them, say "allow it all".
const manyTools = 5

// wantsNoPrompts reports whether the top-level rules of an allow's file open the shell, but for single commands.
// That file then does not stop "cat .env" either. Nor does one that only lists the tools that it allows,
// or only lifts OpenCode's own prompts.
func wantsNoPrompts(p *Pass, allow *opencode.Rule) bool {
	wholeTools := 0
	restricts := false
	opensOutside := false
	for _, r := range slices.Backward(p.Top) {
		switch {
		case r.Layer != allow.Layer:
		case isCatchAll(r) && r.Scope.Action.Match(p.Generation.Shell):
			return r.Effect == policy.Allow
		case r.Effect != policy.Allow:
			restricts = true
		case isCatchAll(r):
			wholeTools++
			opensOutside = opensOutside || r.Action == opencode.OutsideAction
		}
	}
	starting, _ := p.Caller("")
	liftsOwnPrompts := opensOutside && allow.Action == "read" && starting.Offered(p.Generation.Shell)
	return !restricts && (wholeTools >= manyTools || liftsOwnPrompts)
}

// showsEnvAnyway reports whether a setup guards no file, and has a rule that lets its starting agent print .env.
func showsEnvAnyway(p *Pass) bool {
	guardsFiles := func(r *opencode.Rule) bool { return r.Action == "read" && r.Effect.Restricts() }
	starting, _ := p.Caller("")
	isAllowed := func(line string) bool {
		effect, decider := p.decide(starting, policy.Request{Action: p.Generation.Shell, Resource: line})
		return effect == policy.Allow && decider != nil && decider.Plain()
	}
	lines := []string{"cat .env", "head .env", "tail .env", "grep . .env", "rg . .env"}
	return slices.ContainsFunc(lines, isAllowed) && !slices.ContainsFunc(p.Top, guardsFiles)
}

// allowsAllOnPurpose reports whether an allow's file leaves the shell open, and either allows every action or
// restricts nothing. Whoever also sets up plan relies on it, unless one rule for everything is all that they wrote.
func allowsAllOnPurpose(p *Pass, allow *opencode.Rule) bool {
	own := slices.DeleteFunc(slices.Clone(p.Top), func(r *opencode.Rule) bool { return r.Layer != allow.Layer })
	restricts := slices.ContainsFunc(own, func(r *opencode.Rule) bool { return r.Effect != policy.Allow })
	setsUpPlan := p.Agent("plan").At.File != nil
	return wantsNoPrompts(p, allow) && (len(own) == 1 || !setsUpPlan && (allow.Scope.Action.MatchesAll() || !restricts))
}

// asksByDefault reports whether OpenCode's own prompt is what other agents get.
// If a top-level rule decides instead, the finding is about that rule.
func asksByDefault(p *Pass, request policy.Request) bool {
	_, decider := p.decide(p.ordinary, request)
	return decider != nil && decider.Form == opencode.BuiltIn
}

func restoreEditDeny(p *Pass, r *opencode.Rule, id string) *finding.Fix {
	if slices.ContainsFunc(p.Agent(id).Own, func(own *opencode.Rule) bool { return own.Scope.Action.Match("edit") }) {
		return nil
	}
	deny := edit.Spec{Action: "edit", Resource: "*", Effect: policy.Deny}
	section := edit.Section{Layer: r.Layer, Agent: id}
	fix := &finding.Fix{Title: fmt.Sprintf("give %s its edit deny back", id), Edits: section.Add(deny), Unsure: true}
	fix = p.orUnderOwnKey(fix, section, deny)
	for each := fix; each != nil && id == "plan"; each = each.Fallback {
		each.Title += ", for its plans too"
	}
	return fix
}

// withRemoval adds the removal of a needless allow to the fix that writes a
// safeguard back. For edits it comes first, as no deny that is written lets plan keep its plans.
func withRemoval(r *opencode.Rule, restore *finding.Fix) *finding.Fix {
	removal := &finding.Fix{Title: "remove it", Edits: edit.Remove(r), Unsure: true}
	if r.Action == "edit" || restore == nil {
		removal.Fallback = restore
		return removal
	}
	return withLastFallback(restore, removal)
}

// restoreEnvPrompt repeats OpenCode's own rules for .env files after the rule.
func restoreEnvPrompt(r *opencode.Rule) *finding.Fix {
	var specs []edit.Spec
	for _, own := range opencode.EnvRules() {
		specs = append(specs, edit.Spec{Action: own.Action, Resource: own.Resource, Effect: own.Effect})
	}
	return &finding.Fix{Title: "ask before reading .env files", Edits: edit.After(r, specs...), Unsure: true}
}
