package prove

import (
	"cmp"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// Cause is the kind of edit behind a change. Its text is stable.
type Cause string

// The causes.
const (
	// CauseRuleDecides means that the new rule was added, or moved to where it wins.
	CauseRuleDecides Cause = "rule-decides"
	// CauseRuleLoses means that the old rule is still there, but the new one beats it.
	CauseRuleLoses Cause = "rule-loses"
	CauseRuleGone  Cause = "rule-gone"
	// CauseDropped means that OpenCode now throws away the old rule or its agent.
	CauseDropped   Cause = "dropped"
	CauseAgentNew  Cause = "agent-new"
	CauseAgentGone Cause = "agent-gone"
	// CauseBuiltIn means that another built-in rule applies.
	CauseBuiltIn Cause = "built-in"
	// CauseGeneration means that the other generation has no rule that does what the old one did.
	CauseGeneration Cause = "generation"
	// CauseOutsideArgument means that V2 does not ask about the paths in a command, as V1 did.
	CauseOutsideArgument Cause = "outside-argument"
	// CauseMode means that an agent has another mode, so it can call or be called otherwise.
	CauseMode Cause = "mode"
	// CauseDelegation means that how deep subagents go, or what they are denied, has changed.
	CauseDelegation Cause = "delegation"
	// CauseShellOffer means that the last rule for the shell has started or stopped to deny "*".
	CauseShellOffer Cause = "shell-offer"
	// CauseAutoAccept means that the terminal has started or stopped to say yes to every prompt.
	CauseAutoAccept Cause = "auto-accept"
	// CauseStartingAgent means that a session starts with another agent. The change is from that one to this.
	CauseStartingAgent Cause = "starting-agent"
	// CauseCommandAgent means that a command runs with another agent. The change is from that one to this.
	CauseCommandAgent Cause = "command-agent"
	// CauseSkillRenamed means that a skill has a new id, which gets another effect.
	CauseSkillRenamed Cause = "skill-renamed"
)

// Blame is the line that is responsible for a change, and why.
type Blame struct {
	Cause Cause
	// At is in the old setup's files if what stood there is gone.
	At source.Span
	// Loss is set for CauseDropped.
	Loss opencode.Fact
	// FormerID is set for CauseSkillRenamed.
	FormerID string
	// Command is set for CauseCommandAgent.
	Command string
	// Agent is the one with the new mode, for CauseMode.
	Agent *opencode.Agent
}

// blame explains a change. With byRemoval, the new rule was there all along.
func (c *comparison) blame(change Change, byRemoval bool) Blame {
	switch {
	case change.Was == nil:
		return Blame{Cause: CauseAgentNew, At: cmp.Or(change.Now.At, c.before.DisabledAt[change.Now.ID])}
	case change.Now == nil:
		return c.blameLostAgent(change)
	}
	oldIsWritten := change.OldRule.At().File != nil
	newIsWritten := change.NewRule.At().File != nil
	switch {
	case c.crossing != nil && !newIsWritten && change.OldRule != nil && change.NewRule != nil:
		return Blame{Cause: CauseGeneration, At: cmp.Or(change.OldRule.At(), c.anyPlace())}
	case oldIsWritten && (byRemoval || !newIsWritten):
		return c.blameLostRule(change)
	case newIsWritten:
		return Blame{Cause: CauseRuleDecides, At: change.NewRule.At()}
	default:
		return Blame{Cause: CauseBuiltIn, At: cmp.Or(c.folderEdit(change), change.Now.At, change.Was.At, c.anyPlace())}
	}
}

// folderEdit returns the changed setting that names folders, if the change is about one. V1 opens those to every agent.
func (c *comparison) folderEdit(change Change) source.Span {
	for _, key := range []string{"references", "reference", "skills"} {
		at := editedSetting(c.before.LastSetting(key), c.after.LastSetting(key))
		if at.File != nil && change.Request.Action == opencode.OutsideAction {
			return at
		}
	}
	return source.Span{}
}

func (c *comparison) blameLostAgent(change Change) Blame {
	was := change.Was
	if loss := c.newLoss(cmp.Or(was.At, change.OldRule.At()).File, was.ID); loss != nil {
		return Blame{Cause: CauseDropped, At: loss.Place(), Loss: loss}
	}
	return Blame{Cause: CauseAgentGone, At: cmp.Or(c.after.DisabledAt[was.ID], was.At)}
}

func (c *comparison) blameLostRule(change Change) Blame {
	old := change.OldRule
	if loss := c.newLoss(old.At().File, change.Now.ID); loss != nil {
		return Blame{Cause: CauseDropped, At: loss.Place(), Loss: loss}
	}
	kept := cmp.Or(c.writtenNow()[textOf(old, "")], c.writtenNow()[textOf(old, change.Now.ID)])
	if kept != nil && change.NewRule.At().File != nil {
		return Blame{Cause: CauseRuleLoses, At: kept.At()}
	}
	return Blame{Cause: CauseRuleGone, At: old.At()}
}

// ruleText is what a rule says, and to whom, wherever it stands.
type ruleText struct {
	agentID string
	form    opencode.Form
	scope   policy.Key
	effect  policy.Effect
}

func textOf(rule *opencode.Rule, agentID string) ruleText {
	return ruleText{agentID: agentID, form: rule.Form, scope: rule.Key(), effect: rule.Effect}
}

// writtenNow indexes the written rules of the new setup.
func (c *comparison) writtenNow() map[ruleText]*opencode.Rule {
	if c.written != nil {
		return c.written
	}
	c.written = map[ruleText]*opencode.Rule{}
	for _, rule := range c.after.Top {
		c.written[textOf(rule, "")] = rule
	}
	for _, agent := range c.after.Agents {
		for _, rule := range agent.Own {
			c.written[textOf(rule, agent.ID)] = rule
		}
	}
	return c.written
}

// newLoss returns why OpenCode now throws away something of an agent's in a file
// of the old setup, or nil.
func (c *comparison) newLoss(oldFile *source.File, agentID string) opencode.Fact {
	if oldFile == nil {
		return nil
	}
	for _, loss := range c.after.Losses() {
		forAgent := loss.AgentID() == "" || loss.AgentID() == agentID
		inFile := pathInTree(c.after, loss.Place().File) == pathInTree(c.before, oldFile)
		if forAgent && inFile && !c.wasLost(oldFile, loss) {
			return loss
		}
	}
	return nil
}

func (c *comparison) wasLost(oldFile *source.File, loss opencode.Fact) bool {
	return slices.ContainsFunc(c.before.Losses(), func(old opencode.Fact) bool {
		sameText := old.Place().Source() == loss.Place().Source()
		return old.Place().File == oldFile && old.AgentID() == loss.AgentID() && sameText
	})
}

// pathInTree is the same for one file on both sides of a comparison.
func pathInTree(s *opencode.Setup, file *source.File) string {
	return strings.TrimPrefix(file.Path, s.Tree().Root)
}

// editedSetting returns where a setting was added, changed or removed, or no place if it is the same.
func editedSetting(was, now *source.Node) source.Span {
	if was == now || was != nil && now != nil && was.Source() == now.Source() {
		return source.Span{}
	}
	return cmp.Or(now, was).Span
}
