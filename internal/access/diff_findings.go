package access

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/prove"
	"ocvet/internal/source"
)

var (
	accessWidened = finding.Rule{
		ID:       "access-widened",
		Level:    finding.Error,
		Security: true,
		Summary:  "A change lets an agent do more.",
		Doc:      "The request in the message gets a weaker effect than it did before.",
	}
	accessNarrowed = finding.Rule{
		ID:      "access-narrowed",
		Level:   finding.Note,
		Summary: "A change lets an agent do less.",
		Doc:     "The request in the message gets a stricter effect than it did before.",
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
	var findings []*finding.Finding
	add := func(rule finding.Rule, at source.Span, identity string, parts ...string) {
		if at.File != nil {
			message := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
			f := &finding.Finding{Rule: rule.ID, Level: rule.Level, At: at, Message: message, Detail: identity}
			findings = append(findings, f)
		}
	}
	for _, doubt := range d.Undecided {
		add(accessUndecided, doubt.at, doubt.identity, doubt.Message, doubt.Assumes)
	}
	for _, group := range GroupChanges(d.Changes) {
		rule := accessNarrowed
		if group.Widens {
			rule = accessWidened
		}
		parts := []string{group.Cause}
		for _, line := range group.Lines {
			parts = append(parts, line.String())
		}
		add(rule, group.at, group.identity, append(parts, group.Assumes)...)
	}
	return findings
}

// identityOf tells apart the causes that can share a place. It holds no example
// request and no list of agents, so it lasts while a pull request is revised.
func identityOf(change prove.Change) string {
	switch change.Cause {
	case prove.CauseRuleLoses:
		return fmt.Sprintf("%s %s", change.Cause, change.NewRule)
	case prove.CauseGeneration:
		return fmt.Sprintf("%s %s", change.Cause, change.OldRule)
	default:
		return string(change.Cause)
	}
}
