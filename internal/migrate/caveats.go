package migrate

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/words"
	"ocvet/registry"
)

// caveats returns what holds for the projects, skills and starts that a stage does not show.
func (s *stage) caveats() []remark {
	var found []remark
	add := func(at source.Span, message string) {
		found = append(found, remark{kind: note, at: at, message: message})
	}
	if s.isGlobal() && len(s.v1.Layers) > 0 {
		add(s.anyPlace(), "V1 merged a project's rules with these by key. V2 applies them last, where they can lift "+
			"a deny from here, so run ocvet migrate --live in every project that has a config of its own")
	} else if s.lacksGlobalFolder() {
		found = append(found, s.doubtGlobalFolder())
	}
	for _, layer := range s.v1.Layers {
		if s.isMigrated(layer) || !s.owns(layer) {
			continue
		}
		if at := slices.IndexFunc(layer.Rules, isAnchoredPath); at >= 0 {
			add(layer.Rules[at].At(), "V2 matches a path such as this from the folder that it starts in, "+
				"so start it at the top of the repository")
		}
		if at := slices.IndexFunc(layer.Rules, s.mayMissSkill); at >= 0 {
			add(layer.Rules[at].At(), "this restricts skills that were not seen. V2 knows a skill by its folder, "+
				"so the rule misses one whose folder has another name")
		}
	}
	return found
}

// isAnchoredPath reports whether a rule names a path from the top of the project.
func isAnchoredPath(rule *opencode.Rule) bool {
	return opencode.IsFileAction(rule.Action) && !words.HasAnyPrefix(rule.Resource, "*", "/", "~", "..")
}

// mayMissSkill reports whether a rule restricts skills by a name that none of the stage's has.
func (s *stage) mayMissSkill(rule *opencode.Rule) bool {
	if rule.Action != opencode.SkillAction || !rule.Effect.Restricts() || rule.Resource == "*" {
		return false
	}
	candidates := s.v1.Skills.StartingWith(rule.Scope.Resource.Prefix())
	matches := func(skill *registry.Skill) bool { return rule.Scope.Resource.Match(skill.ID) }
	return !slices.ContainsFunc(candidates, matches)
}
