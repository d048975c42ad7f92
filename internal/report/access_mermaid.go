package report

import (
	"fmt"
	"strings"
	"unicode"

	"ocvet/internal/access"
	"ocvet/internal/policy"
)

// mostArrows keeps a picture under the 500 edges that Mermaid will draw.
const mostArrows = 300

// delegationDiagram draws who can hand work to whom. A node's id is a number, so
// that text from the checked files stands only in labels.
func (p *Printer) delegationDiagram(agents []access.AgentRow) {
	var nodes, arrows []string
	ids := map[string]string{}
	idOf := func(agent string) string {
		if ids[agent] == "" {
			ids[agent] = fmt.Sprintf("a%d", len(ids))
			nodes = append(nodes, fmt.Sprintf(`%s["%s"]`, ids[agent], mermaidLabel(agent)))
		}
		return ids[agent]
	}
	leftOut := 0
	for _, agent := range agents {
		for _, delegation := range agent.Delegates {
			if len(arrows) == mostArrows {
				leftOut++
				continue
			}
			arrows = append(arrows, idOf(agent.ID)+arrowFor(delegation.Effect)+idOf(delegation.Agent))
		}
	}
	p.line("\n### Who can delegate to whom\n")
	if len(arrows) == 0 {
		p.line("No agent can hand work to another.")
		return
	}
	p.line("A subagent works under its own rules. A dotted arrow asks first.\n\n```mermaid\nflowchart LR")
	for _, line := range append(nodes, arrows...) {
		p.line("  %s", line)
	}
	p.line("```")
	p.moreMarkdown(leftOut)
}

func arrowFor(effect policy.Effect) string {
	if effect == policy.Allow {
		return " --> "
	}
	return " -.-> "
}

// longestLabel is in characters.
const longestLabel = 60

// mermaidLabel writes all but letters, digits and hyphens as Mermaid's codes for
// characters, which it shows and does not obey.
func mermaidLabel(text string) string {
	runes := []rune(Harmless(text))
	if len(runes) > longestLabel {
		runes = append(runes[:longestLabel], '…')
	}
	var label strings.Builder
	for _, r := range runes {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' {
			label.WriteRune(r)
		} else {
			fmt.Fprintf(&label, "#%d;", r)
		}
	}
	return label.String()
}
