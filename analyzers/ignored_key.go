package analyzers

import (
	"fmt"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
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
			"in an agent's file. So is a remark at the top of a config that has real settings too: plain text " +
			"under a word, such as `maintainer`, that is no setting of OpenCode or of another coding agent. " +
			"So are the keys of a larger file in which OpenCode knows none, or whose `$schema` is a fork's. " +
			"So are ignored rules that others already say, `write: true` beside `edit: false`, and " +
			"`patch: false` before `edit: true`.",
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
			f := unrecognisedKey(fact)
			if p.onlyRepeatsRules(fact) || saysNothing(fact.Problem.Node) {
				f.Level = finding.Note
			}
			if p.hasPromptInFile(fact) {
				f.Level = finding.Note
				f.Advice = "remove it, since the agent's Markdown file gives its prompt"
			}
			p.reportDropped(fact.Details(), f)
		}
	}
	reportEach(p, idleKey)
	reportEach(p, rejectedHolder)
	reportEach(p, refusedList)
	reportEach(p, replacedEntry)
	for fact := range opencode.FactsOf[*opencode.OverriddenTool](p.Setup) {
		p.checkOverriddenTool(fact)
	}
	p.reportRulesAsOptions()
	reportEach(p, hiddenFrontmatter)
	reportEach(p, keylessFrontmatter)
	if p.speaksForSkills() {
		p.checkSkillKeys()
	}
	for _, config := range p.TerminalConfigs() {
		p.checkTerminalKeys(config)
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
	replacement, advice := fact.Kept.Path(), "merge the two entries"
	if fact.Kept.File != fact.Replaced.File {
		replacement = "a later file's " + source.Quote(replacement)
		advice = "repeat it in that file"
	}
	return finding.Finding{
		Message: fmt.Sprintf("OpenCode %s ignores %s, because %s replaces it whole",
			fact.Generation, fact.Replaced.Path(), replacement),
		Advice:  advice,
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
		Habit:   "overridden tool",
	}
}

func ruleAsOption(fact *opencode.RuleAsOption) finding.Finding {
	if fact.Under != nil {
		return finding.Finding{
			Message: fmt.Sprintf(`OpenCode takes "permission" here for a part of %q, not for rules`, fact.Under.Name()),
			Advice:  fmt.Sprintf("move it out, to the same level as %q", fact.Under.Name()),
			Detail:  keyPath(fact.Node),
		}
	}
	f := finding.Finding{
		Message: fmt.Sprintf("OpenCode takes %q here for an option of the model, not for a rule", fact.Node.Name()),
		Advice:  `move it under "permission"`,
		Detail:  keyPath(fact.Node),
	}
	blameMangling(&f, fact.Doc, fact.At.Line(), fact.At.Line())
	return f
}

// reportRulesAsOptions makes one mistake of the rules that have lost their place in one agent.
func (p *Pass) reportRulesAsOptions() {
	for fact := range opencode.FactsOf[*opencode.RuleAsOption](p.Setup) {
		f := ruleAsOption(fact)
		f.Root = p.rootIn(fact.Node.Parent, fact.At, f.Message, f.Advice)
		p.reportDropped(fact.Details(), f)
	}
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
