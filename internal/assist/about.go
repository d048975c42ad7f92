package assist

import (
	"slices"

	"ocvet/internal/access"
	"ocvet/internal/opencode"
	"ocvet/internal/skills"
	"ocvet/internal/source"
)

// About is what there is to say of a place. A rule that names a skill or an agent has two parts.
type About struct {
	Rule  *RuleAccount
	Skill *skills.Details
	// Agent is an audit of one agent.
	Agent *access.Overview
}

// About describes the rule, the skill or the agent at the cursor. It returns nil if there is none.
func (c *Cursor) About() *About {
	c = c.readable()
	about := About{Rule: c.ruleAccount()}
	naming, name := c.nameAtCursor()
	if about.Rule == nil && name == "" {
		naming, name = c.declaredAtCursor()
	}
	for _, setup := range c.concerned() {
		if naming == opencode.NamesSkills && about.Skill == nil && setup.Skills.ByID(name) != nil {
			about.Skill = skills.Inspect(setup, skills.Query{ID: name}).Details
		}
		if naming == opencode.NamesAgents && about.Agent == nil && setup.Declared(name) != nil {
			about.Agent = auditOf(setup, setup.Declared(name))
		}
	}
	if about == (About{}) {
		return nil
	}
	return &about
}

func auditOf(setup *opencode.Setup, agent *opencode.Agent) *access.Overview {
	audit, err := access.NewOverview(setup, agent.ID)
	if err != nil {
		return nil
	}
	return audit
}

// Definitions returns where the skill or the agent that is named at the cursor is written.
func (c *Cursor) Definitions() []source.Span {
	c = c.readable()
	naming, name := c.nameAtCursor()
	var places []source.Span
	for _, setup := range c.concerned() {
		var at source.Span
		if skill := setup.Skills.ByID(name); skill != nil && naming == opencode.NamesSkills {
			at = skill.At()
		}
		if agent := setup.Declared(name); agent != nil && naming == opencode.NamesAgents {
			at = agent.At
		}
		if at.File != nil && !slices.Contains(places, at) {
			places = append(places, at)
		}
	}
	return places
}

// concerned returns the setups that the file is part of or, for the settings, all of them.
func (c *Cursor) concerned() []*opencode.Setup {
	return slices.DeleteFunc(slices.Clone(c.Session.Setups), func(s *opencode.Setup) bool {
		return !c.inSettings() && !s.Reads(c.Path)
	})
}

// nameAtCursor returns the word at the cursor if it stands where a skill or an agent is named.
func (c *Cursor) nameAtCursor() (opencode.Naming, string) {
	w, found := c.wordAtCursor()
	if !found {
		return opencode.NamesNothing, ""
	}
	_, slot := c.slotOf(w)
	if slot.Names != opencode.NamesSkills && slot.Names != opencode.NamesAgents {
		return opencode.NamesNothing, ""
	}
	return slot.Names, c.text()[w.start:w.end]
}

// declaredAtCursor returns the skill or the agent whose frontmatter the cursor is in.
func (c *Cursor) declaredAtCursor() (opencode.Naming, string) {
	if end, _ := source.FrontmatterEnd(c.text()); c.syntax() != frontmatterSyntax || c.Offset >= end {
		return opencode.NamesNothing, ""
	}
	for _, setup := range c.concerned() {
		if layer := c.layerIn(setup); layer != nil && len(layer.Declarations) > 0 {
			return opencode.NamesAgents, layer.Declarations[0].ID
		}
		for _, skill := range setup.Skills.Skills {
			if skill.Entry.Real == c.Path {
				return opencode.NamesSkills, skill.ID
			}
		}
	}
	return opencode.NamesNothing, ""
}
