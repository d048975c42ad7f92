package skills

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/analyzers"
	"ocvet/internal/access"
	"ocvet/internal/opencode"
	"ocvet/internal/secrets"
	"ocvet/internal/spelling"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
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
	if cause := s.whyNoSkillIn(input); cause != "" {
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

// whyNoSkillIn says why a folder of that name in a source gives no skill. It is "" if there is no such folder.
func (s *invocation) whyNoSkillIn(name string) string {
	for _, source := range s.SkillSources() {
		dir := s.Tree().Child(source.Dir, filepath.Base(name))
		hasFile := s.Tree().Child(dir, registry.FileName).Kind != workspace.Missing
		switch {
		case dir.Kind == workspace.Missing && s.Tree().LinkTarget(dir.Path) != "":
			return s.pathOf(dir.Path) + " is a link that leads nowhere"
		case dir.Kind != workspace.Dir:
		case !hasFile:
			return s.pathOf(dir.Path) + " has no " + registry.FileName
		case isSkippedIn(source, dir):
			return s.whySkipped(dir.Path)
		}
		if hidden := s.hiddenFolderWith(source, name); hidden != "" {
			return s.whySkipped(hidden)
		}
	}
	for _, file := range s.OverlookedFiles() {
		if dir := filepath.Dir(file.File.Path); file.Kind == opencode.SkillOutsideSkills && filepath.Base(dir) == name {
			return "OpenCode does not look for skills in " + s.pathOf(filepath.Dir(dir)) + "; move it into the skills folder"
		}
	}
	return ""
}

func isSkippedIn(source registry.Source, dir workspace.Entry) bool {
	return strings.HasPrefix(dir.Name, ".") && !source.Hidden
}

func (s *invocation) whySkipped(dir string) string {
	return "OpenCode skips " + s.pathOf(dir) + ", as its name starts with a dot"
}

// hiddenFolderWith returns the path of a folder of a source that is skipped, and holds a skill of that name.
func (s *invocation) hiddenFolderWith(source registry.Source, name string) string {
	entries, _ := s.Tree().List(source.Dir) // a source that cannot be read has a problem of its own
	for _, dir := range entries {
		if isSkippedIn(source, dir) && s.Tree().Find(dir, filepath.Base(name)+"/"+registry.FileName).Kind == workspace.File {
			return dir.Path
		}
	}
	return ""
}

func (s *invocation) whyNotLoaded(id string) registry.Problem {
	if problem := s.Skills.WhyNotLoaded(id); problem != nil {
		return problem
	}
	for _, problem := range s.nestedSkills() {
		if slices.Contains(problem.SkillIDs(), id) {
			return problem
		}
	}
	return nil
}

func (s *invocation) nestedSkills() []registry.Problem {
	return s.Skills.NestedSkills(s.Tree(), s.Generation.Skills)
}

// explain says where and why a skill does not load, and what to do.
func (s *invocation) explain(problem registry.Problem) string {
	cause, advice := analyzers.SkillCause(problem)
	text := fmt.Sprintf("%s: %s", access.PlaceOf(s.Setup, problem.Place()), cause)
	if advice != "" {
		text += "; " + advice
	}
	return secrets.Mask(text)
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
