package edit

import (
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// vacant stands for a bare allow that only repeated OpenCode's default. The key has to
// stay, since V1 puts a project's rules for the action in its place.
const vacant = "{ /* " + vacancyNote + " */ }"

// Vacate takes a bare allow out of a config but leaves its key, so that an ask can go ahead of it.
func Vacate(bare *opencode.Rule) []source.Edit {
	hasOwnKey := bare.Item.Parent.Get(opencode.GlobalKey(bare.Action)) != nil // which cannot be written twice
	if !bare.Plain() || bare.Item.YAML || bare.Effect != policy.Allow || hasOwnKey {
		return nil
	}
	return []source.Edit{{Span: bare.Item.Span, New: vacant}}
}

// IsVacant reports whether the action's usual key is as Vacate left it.
func (s Section) IsVacant(action string) bool { return isVacant(s.usualValue(action)) }

func isVacant(value *source.Node) bool { return value != nil && value.Source() == vacant }

// refill undoes Vacate, if the item that goes is all of ocvet's own key for the rule's action.
func refill(r *opencode.Rule, item *source.Node) []source.Edit {
	usual := SectionOf(r).usualValue(r.Action)
	if !HasOwnKey(r) || item != r.Item.Parent || !isVacant(usual) {
		return nil
	}
	return []source.Edit{{Span: usual.Span, New: source.Quote(string(policy.Allow))}}
}
