package analyzers

import (
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// This file is the part of ignored-key that tells when ignored rules would have changed nothing.

func (p *Pass) checkOverriddenTool(fact *opencode.OverriddenTool) {
	f := overriddenTool(fact)
	drop := fact.Drop
	switch {
	case switchesOffOnlyPatch(fact.Overridden):
		f.Level = finding.Note
		drop.Lost = opencode.Restrictions{}
	case p.isSettledElsewhere(fact):
		f.Level = finding.Note
		if fact.Agent != "" && p.asksBeforeEdits(fact) {
			drop.Lost = opencode.Restrictions{}
		}
	case fact.Kept.Effect == policy.Deny:
		f.Message += ", so " + outcome(policy.Request{Action: "edit", Resource: sourceFile}, policy.Deny, fact.Agent)
	}
	// Of write, patch and edit, two may lose to the third.
	f.Root = p.rootIn(fact.Kept.Item.Parent, drop.At, f.Message, f.Advice)
	p.reportDropped(&drop, f)
}

// switchesOffOnlyPatch reports whether a rule is "patch: false" with no such switch for edit or write beside it.
// Its owner prefers other tools, and protects no file.
func switchesOffOnlyPatch(r *opencode.Rule) bool {
	if r.Form != opencode.Switched || r.Item.Name() != "patch" || r.Effect != policy.Deny {
		return false
	}
	return !r.Item.Parent.Get("edit").IsFalse() && !r.Item.Parent.Get("write").IsFalse()
}

// isSettledElsewhere reports whether an overridden switch lost to what the owner says about edit by that name.
// A restriction that is lost with it is still an error.
func (p *Pass) isSettledElsewhere(fact *opencode.OverriddenTool) bool {
	agent := p.agentOf(fact.Agent)
	if agent == nil || fact.Kept.ActionNode.Text == "edit" {
		return true
	}
	_, decider := p.decide(agent, fact.Kept.Sample())
	return decider != nil && decider.Plain() && decider.Form != opencode.Switched
}

// asksBeforeEdits reports whether the agent's own permission for edit, which has the last word, is to ask.
func (p *Pass) asksBeforeEdits(fact *opencode.OverriddenTool) bool {
	agent := p.agentOf(fact.Agent)
	return agent != nil && slices.ContainsFunc(agent.Own, func(r *opencode.Rule) bool {
		return r.Action == "edit" && r.Effect == policy.Ask && isCatchAll(r)
	})
}

// onlyRepeatsRules reports whether an unknown key holds rules that would allow nothing new, or another
// tool's list beside OpenCode's own rules. A restriction that is lost with it is still an error.
func (p *Pass) onlyRepeatsRules(fact *opencode.UnrecognisedKey) bool {
	n := fact.Problem.Node
	if slices.Contains([]string{"allowed-tools", "allowedTools"}, n.Name()) {
		return n.Parent.Get("permission") != nil || n.Parent.Get("permissions") != nil || n.Parent.Get("tools") != nil
	}
	agent := p.agentOf(fact.Agent)
	if fact.Agent == "" || agent == nil || !strings.HasPrefix(fact.Problem.Meant, "permission") || !n.Is(source.Object) {
		return false
	}
	for value := range n.All() {
		if value.Is(source.Object) || policy.ParseEffect(value.Str()).Restricts() {
			continue
		}
		below := slices.Concat(value.Keys()[len(n.Keys()):], []string{"*", "*"})
		effect, _ := p.decide(agent, p.Scope(p.Generation.Action(below[0]), below[1]).Sample())
		if policy.ParseEffect(value.Str()) != policy.Allow || effect != policy.Allow {
			return false
		}
	}
	return true
}

// saysNothing reports whether a key's value is an empty text. An empty list may well mean "none", as for tools.
func saysNothing(n *source.Node) bool { return n.IsPlainText() && n.Text == "" }

// hasPromptInFile reports whether a key in a config is meant as the prompt of an agent that has a Markdown file.
func (p *Pass) hasPromptInFile(fact *opencode.UnrecognisedKey) bool {
	isPrompt := fact.Problem.Meant == "prompt" || fact.Problem.Meant == "system"
	isItsFile := func(layer *opencode.Layer) bool {
		return layer.Kind == opencode.AgentFile && layer.ID == fact.Agent && hasBody(p.Text(layer.Entry).Text)
	}
	return isPrompt && fact.Layer.IsConfig() && fact.Problem.Node.Is(source.String) &&
		slices.ContainsFunc(p.Layers, isItsFile)
}

func hasBody(markdown string) bool {
	if end, closed := source.FrontmatterEnd(markdown); closed && strings.Contains(markdown[:end], "---") {
		markdown = markdown[end:]
	}
	return strings.Trim(markdown, "- \t\r\n") != ""
}
