package fixes

import (
	"errors"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// Preview returns the draft with whole files changed and read as the chosen
// generation, unguarded. It is for planning; what is committed must come from Rewrite.
func (d *Draft) Preview(changes []Change, choice opencode.Choice) *Draft {
	next := d.withTexts(changes)
	chosen := make([]*opencode.Setup, len(d.Setups))
	for i, s := range d.Setups {
		chosen[i] = new(*s)
		chosen[i].Choice = choice
	}
	next.Setups = opencode.Reload(chosen, next.tree)
	return next
}

// Rewrite returns the draft with whole files changed and read as the chosen
// generation. The guard checks the text, and proof is the ground for what it means.
func (d *Draft) Rewrite(
	changes []Change, choice opencode.Choice, proof func(before, after []*opencode.Setup) error,
) (*Draft, error) {
	next := d.Preview(changes, choice)
	docsBefore := d.docs()
	docsAfter := next.docs()
	var old, changed []*source.Document
	for _, c := range changes {
		if doc := docsBefore[c.Old.Real]; doc != nil {
			old = append(old, doc)
		}
		if !c.Deleted {
			changed = append(changed, docsAfter[c.Old.Real])
		}
	}
	// Text may move between files, so they are checked as one.
	if err := checkText(old, changed, nil); err != nil {
		return nil, err
	}
	if !slices.Equal(templateActions(old), templateActions(changed)) {
		return nil, errors.New("the actions of a template would change")
	}
	if err := proof(d.Setups, next.Setups); err != nil {
		return nil, err
	}
	return next, nil
}

// templateActions returns the text of each action in the files, sorted.
func templateActions(docs []*source.Document) []string {
	var texts []string
	for _, doc := range docs {
		for _, action := range doc.Actions {
			texts = append(texts, action.Source())
		}
	}
	slices.Sort(texts)
	return texts
}
