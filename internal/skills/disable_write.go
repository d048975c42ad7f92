package skills

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ocvet/fixes"
	"ocvet/internal/envelope"
	"ocvet/internal/linediff"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/registry"
)

// errMisshapen is the error of a rules key that no rule can be added to.
var errMisshapen = errors.New("not in a form that OpenCode reads")

// skillWriter writes disable's rules to a draft, all with one effect.
type skillWriter struct {
	*invocation
	draft  *fixes.Draft
	effect policy.Effect
}

func (w *skillWriter) request(scopes []*policy.Scope, effect policy.Effect, edits []source.Edit) error {
	next, err := w.draft.Request(fixes.Asked{Scopes: scopes, Effects: []policy.Effect{effect}}, edits)
	if err == nil {
		w.draft = next
	}
	return err
}

// tighten gives owned rules the effect, where they stand.
func (w *skillWriter) tighten(owned []*opencode.Rule) error {
	if len(owned) == 0 {
		return nil
	}
	var scopes []*policy.Scope
	var edits []source.Edit
	for _, r := range owned {
		scopes = append(scopes, r.Scope)
		edits = append(edits, edit.SetEffect(r, w.effect)...)
	}
	return w.request(scopes, w.effect, edits)
}

// add writes a marked rule for each skill to the target, which it creates if need be.
func (w *skillWriter) add(t target, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	if t.layer == nil {
		next, _, err := w.draft.WithConfig(t.entry)
		if err != nil {
			return err
		}
		w.draft = next
	}
	var specs []edit.Spec
	for _, id := range ids {
		specs = append(specs, skillSpec(id, w.effect, registry.Marker))
	}
	if err := w.addMarked(w.section(t, ""), specs); err != nil || w.effect == policy.Deny {
		return err
	}
	for _, agent := range w.Agents {
		if err := w.keepBuiltInDenies(w.section(t, agent.CalledAs()), agent, ids); err != nil {
			return fmt.Errorf("agent %q would lose its built-in deny, and %w", agent.ID, err)
		}
	}
	return nil
}

func (w *skillWriter) section(t target, agent string) edit.Section {
	return edit.Section{Layer: w.draft.Setups[0].Config(t.entry.Name), Agent: agent}
}

func skillSpec(id string, effect policy.Effect, comment string) edit.Spec {
	return edit.Spec{Action: opencode.SkillAction, Resource: id, Effect: effect, Comment: comment}
}

func scopesOf(specs []edit.Spec) []*policy.Scope {
	scopes := make([]*policy.Scope, len(specs))
	for i, spec := range specs {
		scopes[i] = policy.NewScope(spec.Action, spec.Resource)
	}
	return scopes
}

func (w *skillWriter) addMarked(section edit.Section, specs []edit.Spec) error {
	if w.effect == policy.Ask && w.Generation.MergesByKey && w.addBeforeProjects(section, specs) {
		return nil
	}
	edits := section.AddLast(specs...)
	if edits == nil {
		return fmt.Errorf("%q is %w", w.Generation.RulesKey, errMisshapen)
	}
	return w.request(scopesOf(specs), w.effect, edits)
}

// addBeforeProjects tries the place on V1 that a project's rules for skills come
// after. The last place may follow them, and only a deny is harmless there.
func (w *skillWriter) addBeforeProjects(section edit.Section, specs []edit.Spec) bool {
	skills := policy.NewScope(opencode.SkillAction, "*")
	// Later denies go under ocvet's key too, so it may only stand ahead of other denies.
	opensSkills := func(r *opencode.Rule) bool { return r.Effect != policy.Deny && skills.MayOverlap(r.Reach()) }
	return !slices.ContainsFunc(section.Rules(), opensSkills) &&
		w.request(scopesOf(specs), w.effect, section.AddAhead(specs...)) == nil
}

// keepBuiltInDenies denies skills again to an agent that OpenCode denies them to,
// since a top-level ask comes after that deny.
func (w *skillWriter) keepBuiltInDenies(section edit.Section, agent *opencode.Agent, ids []string) error {
	var specs []edit.Spec
	for _, id := range ids {
		decider := w.globalDecider(agent.Rules, id)
		if decider != nil && decider.Form == opencode.BuiltIn && decider.Effect == policy.Deny {
			specs = append(specs, skillSpec(id, policy.Deny, edit.ExceptionTo(opencode.SkillAction, id)))
		}
	}
	if agent.Internal() || len(specs) == 0 {
		return nil
	}
	return w.request(scopesOf(specs), policy.Deny, section.AddAfterAll(specs...))
}

// changedLines returns the lines that go and come in the draft, each after its mark.
func (w *skillWriter) changedLines() []string {
	var lines []string
	for _, change := range w.draft.Changes {
		lines = append(lines, envelope.ChangedLines(change)...)
	}
	return lines
}

// addedAmong returns the text of the marked lines that come.
func addedAmong(marked []string) []string {
	lines := []string{}
	for _, line := range marked {
		if text, added := strings.CutPrefix(line, string(linediff.Added)); added {
			lines = append(lines, text)
		}
	}
	return lines
}
