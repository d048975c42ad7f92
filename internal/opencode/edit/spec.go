// Package edit works out the edits that add, remove, change and move a rule, in
// either dialect and in JSON or frontmatter. It also knows which rules ocvet
// owns. It writes nothing. A function returns no edits if the rule's form or the
// file's layout has no place for them.
package edit

import (
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// everything is the pattern that a bare effect stands for.
const everything = "*"

// Spec is a rule to write.
type Spec struct {
	Action, Resource string
	Effect           policy.Effect
	// Comment holds words to follow the rule on its line.
	Comment string
}

// listItems writes rules as the objects of a permissions list.
func listItems(specs []Spec) []source.Item {
	items := make([]source.Item, len(specs))
	for i, spec := range specs {
		fields := []source.Item{
			source.Entry("action", spec.Action),
			source.Entry("resource", spec.Resource),
			source.Entry("effect", string(spec.Effect)),
		}
		items[i] = source.Item{Kind: source.Object, Items: fields, OneLine: true, Comment: spec.Comment}
	}
	return items
}

// patternItems writes rules as the entries under an action's key.
func patternItems(specs []Spec) []source.Item {
	items := make([]source.Item, len(specs))
	for i, spec := range specs {
		items[i] = source.Entry(spec.Resource, string(spec.Effect))
		items[i].Comment = spec.Comment
	}
	return items
}

// actionItem writes the rules of one action under a new key of a permission
// object. A rule for all of the action is a bare effect, since some actions take no
// other form. Under ocvet's own key it is not, so that it replaces nothing.
func actionItem(key string, specs []Spec) source.Item {
	items := patternItems(specs)
	if len(specs) > 1 || specs[0].Resource != everything || isOwnKey(key, specs[0].Action) {
		return source.Item{Key: key, Kind: source.Object, Items: items}
	}
	items[0].Key = key
	return items[0]
}

// fitUnder reports whether rules can join the value of an action's key: they are
// all for that action, and no pattern would be a key twice.
func fitUnder(value *source.Node, action string, specs []Spec) bool {
	taken := map[string]bool{everything: value.Is(source.String)}
	for _, spec := range specs {
		if spec.Action != action || taken[spec.Resource] || value.Get(spec.Resource) != nil {
			return false
		}
		taken[spec.Resource] = true
	}
	return true
}
