package access

import (
	"fmt"

	"ocvet/analyzers"
	"ocvet/internal/prove"
	"ocvet/internal/secrets"
)

// describeCause says what is at the line that is responsible for a change.
func describeCause(change prove.Change) string {
	switch change.Cause {
	case prove.CauseRuleDecides:
		return fmt.Sprintf("%s now decides", change.NewRule)
	case prove.CauseRuleLoses:
		return fmt.Sprintf("%s now loses to %s", change.OldRule, change.NewRule)
	case prove.CauseRuleGone:
		return fmt.Sprintf("%s was here, and is gone", change.OldRule)
	case prove.CauseDropped:
		return secrets.Mask(analyzers.Cause(change.Loss))
	case prove.CauseAgentNew:
		return "the agent is new"
	case prove.CauseAgentGone:
		return "the agent is gone"
	case prove.CauseSkillRenamed:
		return fmt.Sprintf("this is the skill %q under another id, which its rules do not match", change.FormerID)
	default:
		return "the built-in rules that apply have changed"
	}
}

func describeDoubt(doubt prove.Doubt) string {
	switch doubt.Kind {
	case prove.DoubtNoStart:
		return secrets.Mask(analyzers.Cause(doubt.Fact))
	case prove.DoubtUnseenChange:
		return "this has changed and cannot be seen in full: " + analyzers.Cause(doubt.Fact)
	case prove.DoubtUnknownRule:
		return fmt.Sprintf("what %s lets through cannot be seen", doubt.Rule)
	default:
		return "the patterns are too tangled to compare in full"
	}
}
