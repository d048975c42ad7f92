package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/registry"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "id-mismatch", Level: finding.Error, Security: true,
		Summary: "A rule that names a skill by something other than its id.",
		Doc: "V2 takes a skill's id from its folder, and V1 from the `name` in its frontmatter. Case counts. A rule that " +
			"uses the other one matches nothing.\n\n" +
			"It is a warning if the rule allows. A folder and a name that merely differ are a note.",
	},
	Bad:  rules("deny skill pdf-tools").withSkill("pdf-tools"),
	Good: rules("deny skill pdf").withSkill("pdf"),
	Run:  findIDMismatches,
})

func findIDMismatches(p *Pass) {
	named := map[*registry.Skill]bool{}
	aliases := sync.OnceValue(func() map[string]*registry.Skill {
		aliases := map[string]*registry.Skill{}
		for _, skill := range p.Skills.Skills {
			aliases[strings.ToLower(skill.Name)], aliases[strings.ToLower(skill.Folder)] = skill, skill
		}
		return aliases
	})
	for _, r := range p.written {
		if !r.NamesSkill() || p.isSkillAnywhere(r.Sample().Resource) {
			continue
		}
		if skill := aliases()[strings.ToLower(r.Sample().Resource)]; skill != nil && !skill.Templated && r.Sample().Resource != "" {
			named[skill] = true
			p.reportMismatch(r, skill)
		}
	}
	for _, skill := range p.Skills.Skills {
		if skill.File != nil && skill.Name != skill.Folder && !skill.Templated && !named[skill] {
			p.Report(finding.Finding{
				At: skill.At(), Level: finding.Note, Advice: "give the two the same name",
				Message: fmt.Sprintf("this skill is named %q but its folder is %q; rules for OpenCode %s must say %q", skill.Name, skill.Folder, p.Generation, skill.ID),
			})
		}
	}
}

// isSkillAnywhere also counts the other setups, as a global rule may be for a project's skill.
func (p *Pass) isSkillAnywhere(id string) bool {
	return p.Skills.ByID(id) != nil || slices.ContainsFunc(p.setups, func(s *opencode.Setup) bool {
		return s.ConfigDir.Path == p.ConfigDir.Path && s.ConfigDir.Path != "" && s.Skills.ByID(id) != nil
	})
}

func (p *Pass) reportMismatch(r *opencode.Rule, skill *registry.Skill) {
	why := "its folder"
	if strings.EqualFold(r.Sample().Resource, skill.ID) {
		why = "its exact case"
	} else if p.Generation.Skills == registry.ByName {
		why = "its frontmatter name"
	}
	f := finding.Finding{
		Message: fmt.Sprintf("%s matches no skill: OpenCode %s knows it by %s, %q", r, p.Generation, why, skill.ID),
		Advice:  fmt.Sprintf("write %q", skill.ID), Related: finding.Link(skill.At(), "the skill"),
	}
	if agent := p.agentOf(r.Agent); agent != nil {
		effect, decider := p.decide(agent, opencode.SkillRequest(skill.ID))
		if effect != r.Effect {
			f.Message += ", so " + outcome(opencode.SkillRequest(skill.ID), effect, r.Agent)
		} else if decider != nil && decider.NamesSkill() { // both names are written, to be safe
			f.Level, f.Advice = finding.Note, "another rule names it rightly, so remove this one"
		}
	}
	if r.Effect == policy.Allow {
		f.Level = cmp.Or(f.Level, finding.Warning)
	}
	if f.Fix = p.removeOwned(r, false); f.Fix == nil && f.Level != finding.Note {
		if f.Fix = p.correct(r, f.Advice, source.SetText(r.ResourceNode, skill.ID)); f.Fix != nil {
			f.Fix.Exempt = []*policy.Scope{r.Scope} // no skill has that id
		}
	}
	p.ReportRule(r, f)
}
