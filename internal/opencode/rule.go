package opencode

import (
	"fmt"
	"strings"

	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/registry"
)

// Form is the way that a rule is written.
type Form uint8

// The forms.
const (
	BuiltIn Form = iota
	// Listed is an object in a permissions list.
	Listed
	// Keyed is an entry of a permission object.
	Keyed
	// Switched is true or false in a tools object.
	Switched
	// Policy is an object in a policies list.
	Policy
	// Saved is an answer of "always" in OpenCode's database.
	Saved
)

// Rule is a rule or a policy, and where it came from.
type Rule struct {
	policy.Rule
	// Action and Resource are as OpenCode holds them, but with any placeholder
	// as it is written. They are safe to show.
	Action, Resource string
	Form             Form
	// Agent is the agent that it is written for, or "".
	Agent string
	// Layer and the nodes are nil if it is built in. Item is what to remove to
	// be rid of it. A rule written as a bare effect has no ResourceNode, and a
	// policy that a list of providers stands for has no ActionNode or EffectNode.
	Layer                                      *Layer
	Item, ActionNode, ResourceNode, EffectNode *source.Node
	// Substituted is set if it is written with a placeholder, and Unknown if
	// part of it, or that it is there, cannot be seen.
	Substituted, Unknown bool
	// SavedID is the id of a saved approval, and SavedIn its database. It has no layer and no nodes.
	SavedID string
	SavedIn *source.File
}

// At is where the rule is written. It is the zero span for a built-in rule.
func (r *Rule) At() source.Span {
	switch {
	case r == nil || r.Form == BuiltIn:
		return source.Span{}
	case r.Form == Saved:
		return r.SavedIn.Start()
	default:
		return r.Item.Extent()
	}
}

// Plain reports whether the rule is written out in a file, with nothing substituted.
func (r *Rule) Plain() bool { return r.Layer != nil && !r.Substituted && !r.Unknown }

// EffectText is the effect, or its placeholder as written.
func (r *Rule) EffectText() string {
	if r.Effect == policy.Unknown {
		return r.EffectNode.Written()
	}
	return string(r.Effect)
}

func (r *Rule) String() string { return fmt.Sprintf("%s %s %q", r.EffectText(), r.Action, r.Resource) }

// Marker returns the comment that says a tool wrote the rule, if it has one.
func (r *Rule) Marker() (source.Span, bool) {
	if r.Item == nil || r.Item.YAML {
		return source.Span{}, false
	}
	for _, comment := range r.Layer.Doc.Trailing(r.Item) {
		if strings.Contains(comment.Source(), registry.Marker) {
			return comment, true
		}
	}
	return source.Span{}, false
}

// NamesSkill reports whether the rule is about one skill, named without a wildcard.
func (r *Rule) NamesSkill() bool {
	return r.Form != BuiltIn && r.ResourceNode != nil && r.Scope.Action != nil && r.Scope.Action.IsLiteral() &&
		r.Scope.Action.Match(SkillAction) && r.Scope.Resource.IsLiteral()
}

// ListOf returns the rules as a list to decide with.
func ListOf(rules []*Rule) *policy.List { return policy.NewList(policyRules(rules)) }

func policyRules(rules []*Rule) []policy.Rule {
	list := make([]policy.Rule, len(rules))
	for i, rule := range rules {
		list[i] = rule.Rule
	}
	return list
}

func (l *Layer) addRule(parts Rule, action string) *Rule {
	rule := l.completeRule(parts, action)
	l.Rules = append(l.Rules, rule)
	return rule
}

// completeRule fills in a rule whose form, agent and nodes are set. action is the one that OpenCode gives it.
func (l *Layer) completeRule(r Rule, action string) *Rule {
	resource := "*"
	if r.ResourceNode != nil {
		resource = l.generation.Expand(action, r.ResourceNode.Text, l.home)
	}
	r.Layer = l
	r.Scope = l.letterCase.scope(policy.NewScope(action, resource))
	if r.EffectNode != nil {
		r.Effect = effectOf(r.EffectNode)
	}
	r.Action = asWrittenOr(r.ActionNode, action)
	r.Resource = asWrittenOr(r.ResourceNode, Shown(resource))
	for _, node := range []*source.Node{r.ActionNode, r.ResourceNode, r.EffectNode} {
		r.Substituted = r.Substituted || node != nil && node.Substituted
		r.Unknown = r.Unknown || node != nil && node.Unknown
	}
	return &r
}

// asWrittenOr keeps a placeholder's value, which may be secret, out of the text that is shown.
func asWrittenOr(n *source.Node, text string) string {
	if n != nil && n.Substituted {
		return n.Written()
	}
	return text
}

func effectOf(n *source.Node) policy.Effect {
	switch {
	case n.IsTrue():
		return policy.Allow
	case n.Is(source.Bool):
		return policy.Deny
	default:
		return policy.ParseEffect(n.Text)
	}
}
