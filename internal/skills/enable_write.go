package skills

import (
	"slices"

	"ocvet/fixes"
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/source"
)

// withoutRules returns the draft without some owned rules, and without the
// exceptions that disable wrote for them.
func withoutRules(draft *fixes.Draft, owned []*opencode.Rule) (*fixes.Draft, error) {
	idsByConfig := map[string][]string{}
	for _, r := range owned {
		idsByConfig[r.Layer.Entry.Name] = append(idsByConfig[r.Layer.Entry.Name], r.ResourceNode.Text)
	}
	for config, ids := range idsByConfig {
		// The exceptions came last, so they go first.
		next, err := withoutExceptions(draft, config, ids)
		if err != nil {
			return nil, err
		}
		draft, err = withoutOwned(next, config, ids)
		if err != nil {
			return nil, err
		}
	}
	return draft, nil
}

func withoutExceptions(draft *fixes.Draft, config string, ids []string) (*fixes.Draft, error) {
	s := draft.Setups[0]
	exceptions := edit.Together(edit.ExceptionsTo(s.Config(config), opencode.SkillAction, ids...))
	if len(exceptions) == 0 {
		return draft, nil
	}
	var asked fixes.Asked
	var edits []source.Edit
	for _, r := range exceptions {
		asked.Scopes = append(asked.Scopes, r.Scope)
		edits = append(edits, edit.Unset(s, r)...)
	}
	next, err := draft.Request(asked, edits)
	if err != nil {
		return nil, err
	}
	return withoutExceptions(next, config, ids)
}

// withoutOwned removes one owned rule for each of the ids.
func withoutOwned(draft *fixes.Draft, config string, ids []string) (*fixes.Draft, error) {
	left := map[string]bool{}
	for _, id := range ids {
		left[id] = true
	}
	for {
		s := draft.Setups[0]
		stays := func(r *opencode.Rule) bool { return !edit.IsOwned(s, r) || !left[r.ResourceNode.Text] }
		var removals []*finding.Fix
		for _, r := range edit.Together(slices.DeleteFunc(slices.Clone(s.Config(config).Rules), stays)) {
			removals = append(removals, finding.Removal(r, ""))
			delete(left, r.ResourceNode.Text)
		}
		if len(removals) == 0 {
			return draft, nil
		}
		next, err := draft.Apply(removals...)
		if err != nil {
			return nil, err
		}
		draft = next
	}
}
