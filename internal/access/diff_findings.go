package access

import (
	"fmt"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/prove"
)

var (
	accessWidened = finding.Rule{
		ID:       "access-widened",
		Level:    finding.Error,
		Security: true,
		Summary:  "A change lets an agent do more, or makes OpenCode run or send more.",
		Doc:      "A request gets a weaker effect, a route opens, or an inventory entry is new or changed.",
	}
	accessNarrowed = finding.Rule{
		ID:      "access-narrowed",
		Level:   finding.Note,
		Summary: "A change lets an agent do less.",
		Doc:     "A request gets a stricter effect, a route closes, or an inventory entry is removed.",
	}
	accessUndecided = finding.Rule{
		ID:      "access-undecided",
		Level:   finding.Warning,
		Summary: "A change may let an agent do more.",
		Doc:     "It depends on something that cannot be seen, or is too tangled to prove.",
	}
)

// DiffRules returns the rules that a diff's findings have.
func DiffRules() []finding.Rule {
	return []finding.Rule{accessWidened, accessNarrowed, accessUndecided}
}

// Findings returns one finding for each line that is responsible for a change.
func (d *Diff) Findings() []*finding.Finding {
	rules := map[Direction]finding.Rule{Widened: accessWidened, Undecided: accessUndecided, Narrowed: accessNarrowed}
	var findings []*finding.Finding
	for _, group := range d.Groups() {
		if group.at.File == nil {
			continue
		}
		rule := rules[group.Direction]
		findings = append(findings, &finding.Finding{
			Rule:    rule.ID,
			Level:   rule.Level,
			At:      group.at,
			Message: group.message(),
			Detail:  group.identity,
		})
	}
	return findings
}

func (g *ChangeGroup) message() string {
	parts := []string{g.Cause}
	for _, line := range g.Lines {
		parts = append(parts, line.String())
	}
	if g.Opens != "" {
		parts = append(parts, "opens: "+g.Opens)
	}
	if g.Assumes != "" {
		parts = append(parts, g.Assumes)
	}
	return strings.Join(parts, "; ")
}

// identityOf tells apart the causes that can share a place. It holds no example
// request and no list of agents, so it lasts while a pull request is revised.
func identityOf(change prove.Change) string {
	switch change.Cause {
	case prove.CauseRuleLoses:
		return fmt.Sprintf("%s %s", change.Cause, change.NewRule)
	case prove.CauseGeneration:
		return fmt.Sprintf("%s %s %s", change.Cause, change.OldRule, change.NewRule)
	case prove.CauseAgentNew, prove.CauseAgentGone:
		return fmt.Sprintf("%s %s", change.Cause, change.AgentID())
	default:
		return string(change.Cause)
	}
}
