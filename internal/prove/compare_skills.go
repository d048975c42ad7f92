package prove

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/registry"
)

// compareRenamedSkills follows each skill to its new id, where rules may miss it.
func (c *comparison) compareRenamedSkills() {
	origins := sync.OnceValue(c.originsByTrait)
	for _, skill := range c.after.Skills.Skills {
		if c.before.Skills.ByID(skill.ID) != nil || len(origins()) == 0 {
			continue
		}
		if old := c.originOf(skill, origins()); old != nil && !c.crossingRenames(old, skill) {
			c.compareSkill(old, skill)
		}
	}
}

// trait is something that a skill is known again by.
type trait struct {
	// field is where a name stands. It is empty for a line of the body.
	field string
	text  string
}

// traitsOf returns a skill's names, and the lines of its body.
func traitsOf(s *opencode.Setup, skill *registry.Skill) (names, lines []trait) {
	names = []trait{
		{field: "folder", text: skill.Folder},
		{field: "name", text: skill.Name},
		{field: "description", text: cmp.Or(skill.Description, skill.Path)},
	}
	_, body, _ := strings.Cut(s.SkillText(skill), "\n---")
	for line := range strings.Lines(body) {
		if strings.ContainsFunc(line, unicode.IsLetter) {
			lines = append(lines, trait{text: strings.TrimSpace(line)})
		}
	}
	return names, lines
}

// originsByTrait indexes the old skills that are gone, or that a rule names. None is built in.
func (c *comparison) originsByTrait() map[trait]*registry.Skill {
	origins := map[trait]*registry.Skill{}
	add := func(skill *registry.Skill) {
		for _, t := range slices.Concat(traitsOf(c.before, skill)) {
			origins[t] = skill
		}
	}
	restricted := restrictedByName(c.before)
	for _, skill := range c.before.Skills.Skills {
		if skill.File != nil && (c.isGone(skill) || restricted[skill.ID]) {
			add(skill)
		}
	}
	// A skill that was passed over as unchanged can still be what a new one copies.
	tree := c.before.Tree()
	for _, dir := range c.before.Skills.Skipped {
		if id := filepath.Base(dir); restricted[id] {
			add(&registry.Skill{ID: id, Folder: id, Path: dir, Entry: tree.At(filepath.Join(dir, registry.FileName))})
		}
	}
	return origins
}

// restrictedByName returns the skills that an ask, a deny or a policy names.
func restrictedByName(s *opencode.Setup) map[string]bool {
	ids := map[string]bool{}
	for _, layer := range s.Layers {
		for _, rule := range layer.Rules {
			if rule.NamesSkill() && rule.Effect.Restricts() {
				ids[rule.Scope.Resource.String()] = true
			}
		}
	}
	return ids
}

// isGone is false for a skill that was passed over, which has no File.
func (c *comparison) isGone(old *registry.Skill) bool {
	return old.File != nil && c.after.Skills.ByID(old.ID) == nil
}

// fewestCopiedLines is how long a body must be for an equal one to count as a copy.
const fewestCopiedLines = 3

// originOf returns the old skill that a new one was renamed or copied from, or nil.
// For a skill that is gone, one name or half the body is enough. One that is
// still there must have been copied whole.
func (c *comparison) originOf(skill *registry.Skill, origins map[trait]*registry.Skill) *registry.Skill {
	names, lines := traitsOf(c.after, skill)
	var best *registry.Skill
	votes := map[*registry.Skill]int{}
	for _, t := range slices.Concat(names, lines) {
		old := origins[t]
		if old == nil {
			continue
		}
		votes[old]++
		if t.field != "" && c.isGone(old) {
			votes[old] += len(names) + len(lines)
		}
		if votes[old] > votes[best] {
			best = old
		}
	}
	if best == nil {
		return nil
	}
	renamed := c.isGone(best) && 2*votes[best] >= len(lines)
	copied := votes[best] >= len(lines) && len(lines) >= fewestCopiedLines
	if renamed || copied {
		return best
	}
	return nil
}

// isAboutOneRequest is false if the edited rule has a wildcard, so that the request is an example of many.
func (c Change) isAboutOneRequest() bool {
	edited := c.OldRule
	if c.Cause == CauseRuleDecides {
		edited = c.NewRule
	}
	return edited != nil && edited.Scope.Resource.IsLiteral()
}

// compareSkill sets what each agent got for a skill's old id against what it gets for the new.
func (c *comparison) compareSkill(old, renamed *registry.Skill) {
	oldRequest := opencode.SkillRequest(old.ID)
	newRequest := opencode.SkillRequest(renamed.ID)
	for _, pair := range c.agents {
		if !pair.onBothSides() {
			continue
		}
		before := pair.was.Access.Decide(oldRequest)
		after := pair.now.Access.Decide(newRequest)
		if before.Effect == after.Effect {
			// A rule that was renamed along with its skill changes nothing that exists.
			c.Changes = slices.DeleteFunc(c.Changes, func(change Change) bool {
				aboutSkill := change.Request == newRequest || change.Request == oldRequest && c.isGone(old)
				return change.Now == pair.now && aboutSkill && change.isAboutOneRequest()
			})
			continue
		}
		change := c.changeOf(pair, policy.Change{Request: newRequest, Before: before, After: after})
		change.Blame = Blame{Cause: CauseSkillRenamed, At: renamed.At(), FormerID: old.ID}
		c.Changes = append(c.Changes, change)
	}
}
