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

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "ignored-key", Level: finding.Warning, Security: true,
		Summary: "A key that OpenCode ignores: misspelt, misplaced, or in the wrong shape or dialect.",
		Doc: "`permissions` takes a list and `permission` an object. Under `agents` only the first counts, and " +
			"under `agent` only the second. Commands and skills have no rules of their own. In Markdown the body " +
			"is the prompt, whatever the frontmatter says.\n\n" +
			"Frontmatter counts only between lines of three hyphens, at the very start of a file. The finding " +
			"names what hides it, such as a long dash for a fence or an invisible character.\n\n" +
			"It is an error if a restriction is lost, and a note if the key does no harm, as `author` or `tags` " +
			"in an agent's file.",
	},
	Bad:  config(`{ "permissions": { "bash": { "git push *": "deny" } } }`),
	Good: rules("deny shell git push *"),
	Run:  findIgnoredKeys,
})

func findIgnoredKeys(p *Pass) {
	for fact := range opencode.FactsOf[*opencode.UnrecognisedKey](p.Setup) {
		if fact.Layer.Kind == opencode.CommandFile {
			p.checkCommandKey(fact)
		} else {
			p.reportDropped(fact.Details(), unrecognisedKey(fact))
		}
	}
	reportEach(p, idleKey)
	reportEach(p, rejectedHolder)
	reportEach(p, refusedList)
	reportEach(p, replacedEntry)
	reportEach(p, overriddenTool)
	reportEach(p, ruleAsOption)
	reportEach(p, hiddenFrontmatter)
	reportEach(p, keylessFrontmatter)
	if p.speaksForSkills() {
		p.checkSkillKeys()
	}
	for _, config := range p.TerminalConfigs() {
		p.checkTerminalKeys(config)
	}
}

// checkCommandKey passes over the keys of other tools, with which commands are often shared.
func (p *Pass) checkCommandKey(fact *opencode.UnrecognisedKey) {
	if f := unrecognisedKey(fact); f.Fix != nil {
		p.reportDropped(fact.Details(), f)
		return
	}
	p.checkRulesOutOfPlace(fact.Problem.Node, "command", `name an agent that has these rules in "agent"`)
}

// checkRulesOutOfPlace finds restrictions in the frontmatter of something that has no rules.
func (p *Pass) checkRulesOutOfPlace(n *source.Node, what, advice string) {
	holdsRules := slices.Contains([]string{"permission", "permissions", "tools"}, n.Name())
	if holdsRules && opencode.RestrictionsIn(n).Count > 0 {
		p.Report(finding.Finding{
			At:      n.Head(),
			Message: fmt.Sprintf("a %s has no rules of its own, so OpenCode ignores %q here", what, n.Name()),
			Advice:  advice,
			Habit:   "rules in a " + what,
		})
	}
}

func (p *Pass) checkSkillKeys() {
	for _, problem := range p.Skills.Problems {
		if hidden, ok := problem.(*registry.HiddenFrontmatter); ok {
			p.Report(finding.Finding{
				At:      hidden.At,
				Message: hidden.Doc.HiddenBy.Cause() + ", so the skill has no name or description",
				Advice:  hidden.Doc.HiddenBy.Advice(),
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

const writePermissionObject = `write the rules as a "permission" object, such as {"edit": "deny"}`

func rejectedHolder(fact *opencode.RejectedHolder) finding.Finding {
	return misfit(&fact.Misfit, "ignores "+label(fact.Problem.Unit))
}

func refusedList(fact *opencode.RefusedList) finding.Finding {
	return finding.Finding{
		Message: `OpenCode V1 refuses to start: "permissions" is V2's key`,
		Advice:  writePermissionObject + ", or run V2",
		Detail:  keyPath(fact.Node),
	}
}

func replacedEntry(fact *opencode.ReplacedEntry) finding.Finding {
	return finding.Finding{
		Message: fmt.Sprintf("OpenCode %s ignores %s, because %s replaces it whole",
			fact.Generation, fact.Replaced.Path(), fact.Kept.Path()),
		Advice:  "merge the two entries",
		Related: finding.Link(fact.Kept.Head(), "this entry counts"),
		Detail:  keyPath(fact.Replaced),
	}
}

func overriddenTool(fact *opencode.OverriddenTool) finding.Finding {
	return finding.Finding{
		Message: fmt.Sprintf("OpenCode ignores %q here: write, patch and edit are one permission, and %q comes later",
			fact.Overridden.ActionNode.Text, fact.Kept.ActionNode.Text),
		Advice:  "give them the same value; to limit which files may change, write edit patterns under permission",
		Related: finding.Link(fact.Kept.At(), "this one counts"),
		Detail:  keyPath(fact.Overridden.Item),
	}
}

func ruleAsOption(fact *opencode.RuleAsOption) finding.Finding {
	f := finding.Finding{
		Message: fmt.Sprintf("OpenCode takes %q here for an option of the model, not for a rule", fact.Node.Name()),
		Advice:  `move it under "permission"`,
		Detail:  keyPath(fact.Node),
	}
	blameMangling(&f, fact.Doc, fact.At.Line(), fact.At.Line())
	return f
}

func hiddenFrontmatter(fact *opencode.HiddenFrontmatter) finding.Finding {
	doc := fact.Layer.Doc
	what := "agent"
	if fact.Layer.Kind == opencode.CommandFile {
		what = "command"
	}
	return finding.Finding{
		Message: fmt.Sprintf("%s %q loads with none of these settings: %s", what, fact.Layer.ID, doc.HiddenBy.Cause()),
		Advice:  doc.HiddenBy.Advice(),
		Fix:     repair(doc.HiddenBy.Advice(), doc.Unhide()),
		Habit:   what + doc.HiddenBy.Advice(),
	}
}

func keylessFrontmatter(fact *opencode.KeylessFrontmatter) finding.Finding {
	f := finding.Finding{
		Message: fmt.Sprintf("agent %q loads with no settings: its frontmatter is %s, not keys and values",
			fact.Agent, fact.Doc.Root.Kind),
		Advice: writeKeyAndValue,
	}
	blameMangling(&f, fact.Doc, fact.At.Line(), fact.At.Line())
	return f
}
