package access

import (
	"cmp"
	"fmt"

	"ocvet/analyzers"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
	"ocvet/internal/prove/routes"
	"ocvet/internal/secrets"
	"ocvet/internal/session"
	"ocvet/internal/words"
)

// describeCause says what is at the line that is responsible for a change.
func describeCause(pair session.Pair, change prove.Change) string {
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
		return fmt.Sprintf("agent %q is new", change.AgentID())
	case prove.CauseAgentGone:
		return fmt.Sprintf("agent %q is gone", change.AgentID())
	case prove.CauseGeneration:
		if !change.Widens() {
			return fmt.Sprintf("on %s, %s decides this", pair.After.Generation, describeRule(change.NewRule))
		}
		const format = "on %s, %s stopped this, and on %s no rule does"
		return fmt.Sprintf(format, pair.Before.Generation, describeRule(change.OldRule), pair.After.Generation)
	case prove.CauseOutsideArgument:
		return "V1 checks external_directory for the files that a command names, and V2 does not"
	case prove.CauseMode:
		const format = "agent %q now has the mode %q, which changes who can hand work to whom"
		return fmt.Sprintf(format, change.Agent.ID, change.Agent.Mode)
	case prove.CauseShellOffer:
		return `OpenCode takes the shell away only while its last rule denies "*", and checks no rule for some lines`
	case prove.CauseAutoAccept:
		return "with this setting, OpenCode's terminal says yes to every prompt"
	case prove.CauseDelegation:
		return "this changes what subagents can do for their callers"
	case prove.CauseStartingAgent:
		return fmt.Sprintf("a session now starts with the agent %q in place of %q", change.Now.ID, change.Was.ID)
	case prove.CauseCommandAgent:
		const format = "the command %q now runs with the agent %q in place of %q"
		return fmt.Sprintf(format, change.Command, change.Now.ID, change.Was.ID)
	case prove.CauseSkillRenamed:
		return fmt.Sprintf("this is the skill %q under another id, which its rules do not match", change.FormerID)
	default:
		return "this changes which built-in rules apply"
	}
}

func describeRule(rule *opencode.Rule) string {
	if rule.Form == opencode.BuiltIn {
		return "the built-in " + rule.String()
	}
	return rule.String()
}

func describeDoubt(doubt prove.Doubt) string {
	switch doubt.Kind {
	case prove.DoubtNoStart:
		return secrets.Mask(analyzers.Cause(doubt.Fact))
	case prove.DoubtUnseenChange:
		return "this may have changed, and cannot be seen in full: " + analyzers.Cause(doubt.Fact)
	case prove.DoubtUnseenBefore:
		return "this has changed, and what it held cannot be seen in full: " + analyzers.Cause(doubt.Fact)
	case prove.DoubtUnseenSkills:
		return "this has changed, and the skills and scripts in it cannot be seen from the repository"
	case prove.DoubtInstallInput:
		return "this has changed, and the rules that are installed depend on it"
	case prove.DoubtInstallStep:
		return "this has changed, and the configs or agents that it may write as it is installed cannot be seen"
	case prove.DoubtRemoval:
		return "this makes chezmoi delete configs or agents from the home folder, and their rules cannot be seen"
	case prove.DoubtCommandAgent:
		return "this has changed, and which agent the command runs with cannot be seen on both sides"
	case prove.DoubtTargetChanged:
		return "the file that this names has changed, and the rules that it gives once installed cannot be seen"
	case prove.DoubtDefaultAgent:
		return "this has changed, and which agent a session starts with cannot be seen on both sides"
	case prove.DoubtUnknownRuleLost:
		return fmt.Sprintf("%s is gone or overridden, and what it stopped cannot be seen", doubt.Rule)
	case prove.DoubtBesideHidden:
		return "something has changed about here, and what that does depends on settings that cannot be seen"
	case prove.DoubtUnknownRule:
		return fmt.Sprintf("what %s lets through cannot be seen", doubt.Rule)
	default:
		return "the patterns are too tangled to compare in full"
	}
}

// describeSubject names what a change is about. For an agent that is new or gone,
// an action stands for all its requests, and minor ones are not named.
func describeSubject(change prove.Change, shown policy.Request) string {
	decider := cmp.Or(change.NewRule, change.OldRule)
	switch {
	case change.Cause == prove.CauseAutoAccept:
		return "all that asks"
	case change.Route != nil:
		return shown.String() + " by a route"
	case !change.WholeAgent() || decider != nil && decider.Resource != "*":
		return shown.String()
	case actionSeverity(shown.Action) > 0:
		return shown.Action
	case decider == nil || decider.Action == "*" || decider.Form == opencode.BuiltIn:
		return "other tools"
	default:
		return decider.Action
	}
}

// describeOpens has a sentence for each thing that a change lets the agent do.
func describeOpens(change prove.Change, abilities []routes.Ability) []string {
	sentences := []string{}
	if change.Route != nil && change.Widens() {
		sentences = append(sentences, summariseOpens(change, nil))
	}
	for _, ability := range worstFirst(abilities) {
		sentences = append(sentences, summariseOpens(change, []routes.Ability{ability}))
	}
	return sentences
}

// summariseOpens says it all in one sentence, with the worst as the example, or returns "".
func summariseOpens(change prove.Change, abilities []routes.Ability) string {
	if change.Route != nil && change.Widens() {
		return "the route " + change.Route.String()
	}
	if len(abilities) == 0 {
		return ""
	}
	abilities = worstFirst(abilities)
	var phrases []string
	for _, ability := range abilities {
		phrases = append(phrases, ability.Power.Phrase())
		if ability.Power == routes.RunAnything {
			break // that does all the rest
		}
	}
	subject := "the agent"
	if change.Cause == prove.CauseRuleDecides {
		subject = policy.Request{Action: change.NewRule.Action, Resource: change.NewRule.Resource}.String()
	}
	sentence := fmt.Sprintf("%s can %s, as in %s", subject, phrases[0], abilities[0].Route)
	if len(phrases) > 1 {
		sentence += "; it can also " + words.List(phrases[1:])
	}
	return sentence
}
