package analyzers

import (
	"fmt"
	"strings"
	"sync"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/registry"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "id-mismatch", Level: finding.Error, Security: true,
		Summary: "A rule that names a skill by something other than its id.",
		Doc: "V2 takes a skill's id from its folder, and V1 from the `name` in its frontmatter. Case counts. A rule " +
			"that uses the other one matches nothing.\n\n" +
			"It is a warning if the rule allows. A folder and a name that merely differ are a note.",
	},
	Bad:  rules("deny skill pdf-tools").withSkill("pdf-tools"),
	Good: rules("deny skill pdf").withSkill("pdf"),
	Run:  findIDMismatches,
})

func findIDMismatches(p *Pass) {
	misnamed := map[*registry.Skill]bool{}
	byOtherName := sync.OnceValue(func() map[string]*registry.Skill { return skillsByAnyName(p.Skills) })
	for _, r := range p.written {
		if !r.NamesSkill() {
			continue
		}
		name := r.Sample().Resource
		if name == "" || p.isSkillAnywhere(name) {
			continue
		}
		skill := byOtherName()[strings.ToLower(name)]
		// On Windows another case still matches.
		if skill != nil && !skill.Templated && !r.Scope.Resource.Match(skill.ID) {
			misnamed[skill] = true
			reportMisnamedSkill(p, r, skill)
		}
	}
	for _, skill := range p.Skills.Skills {
		if skill.File != nil && skill.Name != skill.Folder && !skill.Templated && !misnamed[skill] {
			reportTwoNames(p, skill)
		}
	}
}

// skillsByAnyName indexes skills by their name and their folder, in lower case.
func skillsByAnyName(skills *registry.Registry) map[string]*registry.Skill {
	index := map[string]*registry.Skill{}
	for _, skill := range skills.Skills {
		index[strings.ToLower(skill.Name)] = skill
		index[strings.ToLower(skill.Folder)] = skill
	}
	return index
}

func reportTwoNames(p *Pass, skill *registry.Skill) {
	p.Report(finding.Finding{
		At:    skill.At(),
		Level: finding.Note,
		Message: fmt.Sprintf("this skill is named %q but its folder is %q; rules for OpenCode %s must say %q",
			skill.Name, skill.Folder, p.Generation, skill.ID),
		Advice: "give the two the same name",
	})
}

func reportMisnamedSkill(p *Pass, r *opencode.Rule, skill *registry.Skill) {
	f := finding.Finding{
		Message: fmt.Sprintf("%s matches no skill: OpenCode %s knows it by %s, %q",
			r, p.Generation, idSource(p, r, skill), skill.ID),
		Advice:  fmt.Sprintf("write %q", skill.ID),
		Related: finding.Link(skill.At(), "the skill"),
	}
	if r.Effect == policy.Allow {
		f.Level = finding.Warning
	}
	if agent := p.agentOf(r.Agent); agent != nil {
		request := opencode.SkillRequest(skill.ID)
		effect, decider := p.decide(agent, request)
		switch {
		case effect != r.Effect:
			f.Message += ", so " + outcome(request, effect, r.Agent)
		case decider != nil && decider.NamesSkill(): // both names are written, to be safe
			f.Level = finding.Note
			f.Advice = "another rule names it rightly, so remove this one"
		}
	}
	f.Fix = p.removeOwned(r, false)
	if f.Fix == nil && f.Level != finding.Note {
		f.Fix = correctSkillID(p, r, skill.ID)
	}
	p.ReportRule(r, f)
}

// idSource says what the rule got wrong about the skill's id.
func idSource(p *Pass, r *opencode.Rule, skill *registry.Skill) string {
	switch {
	case strings.EqualFold(r.Sample().Resource, skill.ID):
		return "its exact case"
	case p.Generation.Skills == registry.ByName:
		return "its frontmatter name"
	default:
		return "its folder"
	}
}

func correctSkillID(p *Pass, r *opencode.Rule, id string) *finding.Fix {
	return p.correct(r, fmt.Sprintf("write %q", id), edit.SetPattern(r, id))
}
