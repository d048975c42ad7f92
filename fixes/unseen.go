package fixes

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
)

// A global file meets projects that ocvet never reads, and a project meets other
// people's global files. So each edited file must keep to the claim by itself.

// editedFile is one layer of a setup, before and after the edits.
type editedFile struct {
	before, after *opencode.Setup
	index         int
}

func (f editedFile) old() *opencode.Layer { return f.before.Layers[f.index] }

func (f editedFile) changed() *opencode.Layer { return f.after.Layers[f.index] }

// isGlobal reports whether the file is in the global folder, which no other folder comes before.
func (f editedFile) isGlobal() bool { return f.before.IsGlobal(f.old()) }

// hasOwnKey reports whether a rule stands under the key that is ocvet's own in this file.
func (f editedFile) hasOwnKey(r *opencode.Rule) bool {
	return edit.HasOwnKey(r) && r.ActionNode.Text == edit.SectionOf(r).In(f.after).OwnKey(r.Action)
}

// stoppedOpenCode reports whether OpenCode refused to start on the file, so that nothing in it counted.
func (f editedFile) stoppedOpenCode() bool {
	fatal := f.before.Fatal()
	return fatal != nil && fatal.Place().File == f.old().Doc.File
}

// section is a run of rules that no other folder's can come between: a file's
// top-level ones, or those that it has for one agent.
type section struct {
	agent         string
	before, after []*opencode.Rule
}

// addsRepeat reports whether the section gains a rule for patterns that it has.
// If the first did not help, the second will not, and a fix would add one at each run.
func (s section) addsRepeat() bool {
	repeats := func(rules []*opencode.Rule) int { return len(rules) - len(placesOf(rules, (*opencode.Rule).Key)) }
	return len(s.after) > len(s.before) && repeats(s.after) > repeats(s.before)
}

func (f editedFile) sections() []section {
	all := []section{{before: topRules(f.before, f.old()), after: topRules(f.after, f.changed())}}
	before := f.old().AgentRules()
	after := f.changed().AgentRules()
	ids := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)))
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		all = append(all, section{agent: id, before: before[id], after: after[id]})
	}
	return all
}

// topRules returns a file's top-level rules. Where files follow each other, it
// takes in those of the config beside it, which always loads with it.
func topRules(s *opencode.Setup, file *opencode.Layer) []*opencode.Rule {
	if s.Generation.MergesByKey || !file.IsConfig() {
		return file.TopRules()
	}
	var rules []*opencode.Rule
	for _, layer := range s.Layers {
		if layer.Folder == file.Folder {
			rules = append(rules, layer.TopRules()...)
		}
	}
	return rules
}

// holdsAlone checks the rules and agents of an edited file against every file that could load before or after it.
func (p *proof) holdsAlone(f editedFile) error {
	if p.promise != ownRequests {
		if err := revivesNoAgent(f); err != nil {
			return err
		}
	}
	// A rule that was asked for may bring copies of other files' rules, which keep their effect.
	alone := p.claim
	alone.effects = nil
	for _, s := range f.sections() {
		if f.after.Generation.MergesByKey && !f.stoppedOpenCode() && !p.keepsKeys(f, s) {
			return errKeys
		}
		if !f.after.Generation.MergesByKey && p.promise == lessAccess && s.addsRepeat() {
			return errors.New("the file has a rule with that action and pattern already")
		}
		was := &opencode.Agent{Rules: s.before}
		now := &opencode.Agent{Rules: s.after}
		if err := alone.compare(p.prover, was, now, f.after.Generation); err != nil {
			return fmt.Errorf("with other files before or after this one, %w", err)
		}
	}
	return nil
}

// revivesNoAgent checks each agent that the file did not declare before. An
// unseen file may lack it or, on V2, may have disabled it, and declaring it undoes that.
func revivesNoAgent(f editedFile) error {
	declared := f.old().AgentRules()
	for id := range f.changed().AgentRules() {
		if _, before := declared[id]; !before && !f.alwaysHas(id) {
			return errors.New("an agent could come back that another file leaves out")
		}
	}
	return nil
}

// alwaysHas reports whether the agent is there, or stays disabled, wherever the file loads.
func (f editedFile) alwaysHas(id string) bool {
	declaresIt := func(layer *opencode.Layer) bool {
		return layer.Folder == f.old().Folder && edit.Section{Layer: layer, Agent: id}.IsDeclared()
	}
	agent := f.before.Declared(id)
	if agent == nil || f.before.DisabledAt[id].File != nil {
		return false
	}
	nothingDisablesIt := f.isGlobal() || f.before.Generation.MergesByKey
	return agent.BuiltIn && nothingDisablesIt || slices.ContainsFunc(f.before.Layers, declaresIt)
}
