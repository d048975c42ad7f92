package analyzers

import (
	"fmt"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/registry"
)

// This file is the part of ignored-key about commands, skills and the terminal's config.

// checkCommandKey passes over the keys of other tools, with which commands are often shared.
func (p *Pass) checkCommandKey(fact *opencode.UnrecognisedKey) {
	if f := unrecognisedKey(fact); f.Fix != nil {
		p.reportDropped(fact.Details(), f)
		return
	}
	const advice = `name an agent that has these rules in "agent"`
	n := fact.Problem.Node
	// It is a note, since Claude Code may read the same file, and there the key only saves prompts.
	if n.Name() == "allowed-tools" {
		p.Report(finding.Finding{
			At:      n.Head(),
			Level:   finding.Note,
			Message: fmt.Sprintf("OpenCode ignores %q, so the command has all the access of its agent", n.Name()),
			Advice:  advice,
			Habit:   n.Name(),
		})
	}
	p.checkRulesOutOfPlace(n, "command", advice)
}

// checkRulesOutOfPlace finds restrictions in the frontmatter of something that has no rules.
func (p *Pass) checkRulesOutOfPlace(n *source.Node, what, advice string) {
	if !holdsRules(n) {
		return
	}
	drop := opencode.Drop{Lost: opencode.RestrictionsIn(n)}
	if drop.Lost.Count == 0 {
		return
	}
	f := finding.Finding{
		At:      n.Head(),
		Message: fmt.Sprintf("a %s has no rules of its own, so OpenCode ignores %q here", what, n.Name()),
		Advice:  advice,
		Habit:   "rules in a " + what,
	}
	if first := firstHolderOfRules(n.Parent); first != nil {
		f.Root = &finding.Root{At: first.Head(), Message: f.Message, Advice: advice}
	}
	drop.Agent = n.Parent.Get("agent").Str()
	if drop.Agent != "" && p.loss(&drop) == "" {
		f.Level = finding.Note
		f.Advice = fmt.Sprintf("remove it, since agent %q has these restrictions already", drop.Agent)
	}
	p.Report(f)
}

func holdsRules(n *source.Node) bool {
	return slices.Contains([]string{"permission", "permissions", "tools"}, n.Name())
}

// firstHolderOfRules returns nil unless frontmatter has several such keys, which are one mistake.
func firstHolderOfRules(frontmatter *source.Node) *source.Node {
	holders := slices.DeleteFunc(slices.Clone(frontmatter.Entries()), func(n *source.Node) bool { return !holdsRules(n) })
	if len(holders) < 2 {
		return nil
	}
	return holders[0]
}

func (p *Pass) checkSkillKeys() {
	for _, problem := range p.Skills.Problems {
		if hidden, ok := problem.(*registry.HiddenFrontmatter); ok {
			p.Report(finding.Finding{
				At:      hidden.At,
				Message: hidden.Doc.HiddenBy.Cause() + ", so the skill has no name or description",
				Advice:  hidden.Doc.HiddenBy.Advice(),
				Habit:   "skill" + hidden.Doc.HiddenBy.Advice(),
			})
		}
	}
	for _, skill := range p.Skills.Skills {
		for _, field := range skill.Fields {
			p.checkRulesOutOfPlace(field, "skill", "write the rules for the agents that use it")
			if field.Name() == "disable-model-invocation" {
				p.checkManualOnly(skill, field)
			}
		}
	}
}

// checkManualOnly finds a skill that asks not to be offered to the model, and is.
func (p *Pass) checkManualOnly(skill *registry.Skill, flag *source.Node) {
	effect, _ := p.decide(p.ordinary, opencode.SkillRequest(skill.ID))
	if !flag.IsTrue() || skill.Autoinvoke != nil || effect != policy.Allow {
		return
	}
	f := finding.Finding{
		At:      flag.Head(),
		Message: fmt.Sprintf("OpenCode %s ignores %q, and offers this skill to the model", p.Generation, flag.Name()),
		Advice:  "write a rule that asks for the skill or denies it",
		Habit:   flag.Name(),
	}
	// In a folder that other tools read too, it is there for them. So it is if V2 may be what runs.
	if skill.Shared || p.Guessed {
		f.Level = finding.Note
	}
	p.Report(f)
}

// checkTerminalKeys warns of a slip or a misplaced setting. Other keys come and go between releases.
func (p *Pass) checkTerminalKeys(config *opencode.TerminalConfig) {
	for _, problem := range config.Problems {
		n := problem.Node
		f := finding.Finding{
			At:      n.Head(),
			Message: fmt.Sprintf("OpenCode ignores %s in %s", n.Path(), config.Name),
			Detail:  keyPath(n),
		}
		switch {
		case problem.Rejects():
			continue
		case problem.Want.Tag == opencode.MainSetting:
			f.Advice = "move it to opencode.json"
		case problem.Meant != "":
			f.Advice = fmt.Sprintf("write %q", problem.Meant)
		default:
			f.Level = finding.Note
			f.Advice = "remove it, or look up its name in this release"
			f.Habit = "terminal key"
		}
		p.Report(f)
	}
}
