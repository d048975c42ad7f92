package analyzers

import (
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/registry"
)

// Cause says a fact in the words of the rule that reports it.
func Cause(fact opencode.Fact) string {
	if cause := whyUnchecked(fact); cause != "" {
		return cause
	}
	return findingOf(fact).Message
}

// findingOf hands a fact to the rule that words it.
func findingOf(fact opencode.Fact) finding.Finding {
	switch fact := fact.(type) {
	case *opencode.BrokenConfig:
		return brokenConfig(fact)
	case *opencode.BrokenVariable:
		return brokenVariable(fact)
	case *opencode.RejectedRule:
		return rejectedRule(fact)
	case *opencode.RejectedAgent:
		return rejectedAgent(fact)
	case *opencode.BrokenAgentFile:
		return brokenAgentFile(fact)
	case *opencode.RejectedValue:
		return rejectedValue(fact)
	case *opencode.BrokenCommandFile:
		return brokenCommandFile(fact)
	case *opencode.IgnoredModel:
		return ignoredModel(fact)
	case *opencode.RejectedHolder:
		return rejectedHolder(fact)
	case *opencode.UnrecognisedKey:
		return unrecognisedKey(fact)
	case *opencode.IdleKey:
		return idleKey(fact)
	case *opencode.RefusedList:
		return refusedList(fact)
	case *opencode.ReplacedEntry:
		return replacedEntry(fact)
	case *opencode.OverriddenTool:
		return overriddenTool(fact)
	case *opencode.RuleAsOption:
		return ruleAsOption(fact)
	case *opencode.HiddenFrontmatter:
		return hiddenFrontmatter(fact)
	case *opencode.KeylessFrontmatter:
		return keylessFrontmatter(fact)
	case *opencode.DuplicateKey:
		return duplicateKey(fact)
	case *opencode.MissingFile:
		return missingFile(fact)
	case *opencode.UnreadConfig:
		return unreadConfig(fact)
	case *opencode.AutoAccept:
		return autoAccept(fact)
	case *opencode.RivalAgentFile:
		return rivalAgentFile(fact)
	default:
		return finding.Finding{}
	}
}

// SkillCause says why a skill does not load, or was not checked, and what to do about it.
func SkillCause(problem registry.Problem) (cause, advice string) {
	if cause := whySkillUnchecked(problem); cause != "" {
		return cause, ""
	}
	if cause, advice := whyStraySkill(problem); cause != "" {
		return cause, advice
	}
	return whyNotLoaded(problem)
}

// Caveat is a reason that a setup's answers are other than its files suggest.
type Caveat struct {
	At   source.Span
	Text string
}

// Caveats lists what OpenCode drops with restrictions in it, and what cannot be seen.
func Caveats(s *opencode.Setup) []Caveat {
	var caveats []Caveat
	noted := map[*source.File]bool{}
	addUnseen := func(at source.Span, cause string) {
		if !noted[at.File] {
			noted[at.File] = true
			caveats = append(caveats, Caveat{At: at, Text: "not seen in full: " + cause})
		}
	}
	for _, fact := range s.Facts {
		if cause := whyUnchecked(fact); cause != "" {
			addUnseen(fact.Place(), cause)
		} else if opencode.ChangesAnswers(fact) {
			caveats = append(caveats, Caveat{At: fact.Place(), Text: Cause(fact)})
		}
	}
	for _, problem := range s.Skills.Problems {
		if cause := whySkillUnchecked(problem); cause != "" {
			addUnseen(problem.Place(), cause)
		}
	}
	return caveats
}
