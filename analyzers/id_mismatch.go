package analyzers

import (
	"fmt"
	"strings"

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
			"that uses the other one matches nothing. `--unsafe-fixes` adds a rule for the id, and keeps the one " +
			"that the other generation may need.\n\n" +
			"It is a warning if the rule allows. A folder and a name that merely differ are a note.",
	},
	Bad:  rules("deny skill pdf-tools").withSkill("pdf-tools"),
	Good: rules("deny skill pdf").withSkill("pdf"),
	Run:  findIDMismatches,
})

func findIDMismatches(p *Pass) {
	misnamed := map[*registry.Skill]bool{}
	for _, r := range p.written {
		if !r.NamesSkill() {
			continue
		}
		name := r.Sample().Resource
		if name == "" || p.isSkillAnywhere(name) {
			continue
		}
		skill := p.skillCalled(name)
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

func reportTwoNames(p *Pass, skill *registry.Skill) {
	p.Report(finding.Finding{
		At:    skill.At(),
		Level: finding.Note,
		Message: fmt.Sprintf("this skill is named %q but its folder is %q; rules for OpenCode %s must say %q",
			skill.Name, skill.Folder, p.Generation, skill.ID),
		Advice: "give the two the same name",
		Habit:  "two names",
	})
}

func reportMisnamedSkill(p *Pass, r *opencode.Rule, skill *registry.Skill) {
	f := finding.Finding{
		Message: fmt.Sprintf("%s matches no skill: OpenCode %s knows it by %s, %q",
			r, p.Generation, idSource(p, r, skill), skill.ID),
		Advice:  fmt.Sprintf("write %q", skill.ID),
		Related: finding.Link(skill.At(), "the skill"),
	}
	keep := p.servesOtherGeneration(r)
	if keep {
		f.Advice = fmt.Sprintf("add the same rule for %q, and keep this one for the other generation", skill.ID)
	}
	if r.Effect == policy.Allow {
		f.Level = finding.Warning
	}
	if agent := p.agentOf(r.Agent); agent != nil {
		request := opencode.SkillRequest(skill.ID)
		effect, decider := p.decide(agent, request)
		namedRightly := decider != nil && decider.NamesSkill()
		switch {
		case effect != r.Effect:
			f.Message += ", so " + outcome(request, effect, r.Agent)
		case namedRightly && keep:
			return
		case namedRightly:
			f.Level = finding.Note
			f.Advice = "another rule names it rightly, so remove this one"
		}
	}
	if f.Level != finding.Note {
		f.Fix = addRuleForID(p, r, skill.ID)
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

// addRuleForID keeps the rule, as another project may have a skill of that name.
func addRuleForID(p *Pass, r *opencode.Rule, id string) *finding.Fix {
	added := edit.Spec{Action: r.Action, Resource: id, Effect: r.Effect}
	if edit.IsOwned(p.Setup, r) {
		added.Comment = registry.Marker
	}
	fix := correct(r, fmt.Sprintf("add the same rule for %q", id), edit.After(r, added))
	return p.orUnderOwnKey(fix, edit.SectionOf(r), added)
}
