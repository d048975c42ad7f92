package skills

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/spelling"
	"ocvet/internal/words"
	"ocvet/registry"
)

// resolve finds the skill that a query means, by its id or else by its name.
// With none, the answer holds the refusal.
func (s *invocation) resolve(q Query) *registry.Skill {
	return s.lookUp(q, func(skill *registry.Skill) string { return skill.ID + "\n" + skill.Name })
}

// resolveIDOrName is resolve, but also tries the id as a name.
func (s *invocation) resolveIDOrName(q Query) *registry.Skill {
	if s.Skills.ByID(q.ID) == nil && len(s.named(q.Name)) == 0 && len(s.named(q.ID)) > 0 {
		q.Name = q.ID
	}
	return s.lookUp(q, func(skill *registry.Skill) string { return skill.ID })
}

// lookUp finds a skill, or offers those whose searched text has the input in it.
func (s *invocation) lookUp(q Query, searched func(*registry.Skill) string) *registry.Skill {
	input := cmp.Or(q.ID, q.Name)
	if input == "" {
		s.Fail(missingParam, "no skill was named; give its id, or --name")
		return nil
	}
	if skill := s.Skills.ByID(q.ID); skill != nil {
		return skill
	}
	named := s.named(q.Name)
	switch len(named) {
	case 1:
		return s.Skills.ByID(named[0])
	case 0:
		s.notFound(input, searched)
	default:
		for _, id := range named {
			s.Candidates = append(s.Candidates, Candidate{ID: id})
		}
		s.Fail(nameAmbiguous, words.Quoted(named)+" have that name; give one of these ids")
	}
	return nil
}

func (s *invocation) notFound(input string, searched func(*registry.Skill) string) {
	s.Near = s.matching(func(skill *registry.Skill) bool {
		return strings.Contains(strings.ToLower(searched(skill)), strings.ToLower(input))
	})
	if problem := s.whyNotLoaded(input); problem != nil {
		s.Fail(skillNotFound, fmt.Sprintf("the skill %q did not load: %s", input, s.explain(problem)))
		return
	}
	if cause := s.whyNoSkillIn(input, s.misplacedSkills()); cause != "" {
		s.Fail(skillNotFound, fmt.Sprintf("the skill %q did not load: %s", input, cause))
		return
	}
	if meant := spelling.Closest(input, s.Skills.IDs()); meant != "" && !slices.Contains(s.Near, meant) {
		s.Near = slices.Insert(s.Near, 0, meant)
	}
	if len(s.Near) == 0 {
		s.Near = spelling.Near(input, s.Skills.IDs())
	}
	next := "ocvet list shows them all"
	if len(s.Near) > 0 {
		next = "try " + words.Quoted(s.Near)
	}
	s.Fail(skillNotFound, fmt.Sprintf("there is no skill %q; %s", input, next))
}

// named returns the ids of the skills that have the name.
func (s *invocation) named(name string) []string {
	return s.matching(func(skill *registry.Skill) bool { return name != "" && skill.Name == name })
}

func (s *invocation) matching(test func(*registry.Skill) bool) []string {
	ids := []string{}
	for _, skill := range s.Skills.Skills {
		if test(skill) {
			ids = append(ids, skill.ID)
		}
	}
	return ids
}
