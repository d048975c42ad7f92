package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ocvet/internal/access"
	"ocvet/internal/finding"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/words"
)

// changeGroup is the changes that one line causes, in one direction.
type changeGroup struct {
	first access.Change
	lines []*changeLine
}

// changeLine is one change, and the agents that have it.
type changeLine struct {
	// what is a request or, for a whole agent, some actions.
	what          []string
	before, after policy.Effect
	agents        []string
}

func (l *changeLine) String() string {
	return fmt.Sprintf("%s: %s → %s for %s", strings.Join(l.what, ", "), l.before, l.after, words.List(l.agents))
}

func (g *changeGroup) direction() string {
	if g.first.Widens {
		return "widened"
	}
	return "narrowed"
}

// anything is what a witness has in place of a lone star.
const anything = "x"

func groupChanges(changes []access.Change) []*changeGroup {
	var groups []*changeGroup
	byCause, byRequest := map[string]*changeGroup{}, map[string]*changeLine{}
	for _, c := range changes {
		if c.Internal {
			continue
		}
		cause := strconv.FormatBool(c.Widens) + c.String() + c.Cause
		if byCause[cause] == nil {
			byCause[cause] = &changeGroup{first: c}
			groups = append(groups, byCause[cause])
		}
		what := policy.Request{Action: c.Action, Resource: c.Resource}.String()
		key := cause + "\x00" + what + string(c.Before+c.After)
		if c.Whole {
			key = cause + "\x00" + c.Agent + string(c.Before+c.After)
			if c.Resource == anything {
				what = c.Action
			}
			if what == anything {
				what = "other tools"
			}
		}
		if byRequest[key] == nil {
			byRequest[key] = &changeLine{before: c.Before, after: c.After}
			byCause[cause].lines = append(byCause[cause].lines, byRequest[key])
		}
		line := byRequest[key]
		if !slices.Contains(line.what, what) {
			line.what = append(line.what, what)
		}
		if !slices.Contains(line.agents, c.Agent) {
			line.agents = append(line.agents, c.Agent)
		}
	}
	return groups
}

func diffSummary(d *access.Diff, groups []*changeGroup) string {
	places := map[string]int{}
	for _, group := range groups {
		places[group.direction()]++
	}
	var parts []string
	for _, direction := range []string{"widened", "narrowed"} {
		if places[direction] > 0 {
			parts = append(parts, direction+" in "+words.Count(places[direction], "place"))
		}
	}
	if len(d.Undecided) > 0 {
		parts = append(parts, "is undecided in "+words.Count(len(d.Undecided), "place"))
	}
	if d.Host == nil {
		return "Neither side has an OpenCode setup."
	}
	return fmt.Sprintf("Access %s (%s).", cmp.Or(words.List(parts), "is unchanged"), d.Host)
}

// Diff writes what changed, widenings first.
func (p *Printer) Diff(d *access.Diff) {
	for _, doubt := range d.Undecided {
		p.line(bold+"%s: "+yellow+"undecided:"+plain+" %s\n", doubt.String(), doubt.Message)
	}
	groups := groupChanges(d.Changes)
	for _, group := range groups {
		style := map[bool]string{true: red, false: green}[group.first.Widens]
		p.line(bold+"%s: "+style+"%s:"+plain+" %s", group.first.String(), group.direction(), group.first.Cause)
		for _, line := range group.lines {
			p.line("  %s", line.String())
		}
		p.line("")
	}
	p.line("%s", diffSummary(d, groups))
}

// DiffRules describe a diff's findings, for SARIF.
var DiffRules = []finding.Rule{
	{ID: "access-widened", Level: finding.Error, Security: true, Summary: "A change lets an agent do more.", Doc: "The request in the message gets a weaker effect than it did before."},
	{ID: "access-narrowed", Level: finding.Note, Summary: "A change lets an agent do less.", Doc: "The request in the message gets a stricter effect than it did before."},
	{ID: "access-undecided", Level: finding.Warning, Summary: "A change may let an agent do more.", Doc: "It depends on something that cannot be seen, or is too tangled to prove."},
}

// DiffFindings turns a diff into one finding for each line that is responsible.
func DiffFindings(d *access.Diff) []*finding.Finding {
	var findings []*finding.Finding
	add := func(id string, at source.Span, text string) {
		if rule := DiffRules[slices.IndexFunc(DiffRules, func(r finding.Rule) bool { return r.ID == id })]; at.File != nil {
			findings = append(findings, &finding.Finding{Rule: id, Level: rule.Level, At: at, Message: text, Detail: text})
		}
	}
	for _, doubt := range d.Undecided {
		add("access-undecided", doubt.At, doubt.Message)
	}
	for _, group := range groupChanges(d.Changes) {
		lines := make([]string, len(group.lines))
		for i, line := range group.lines {
			lines[i] = line.String()
		}
		add("access-"+group.direction(), group.first.At, group.first.Cause+"; "+strings.Join(lines, "; "))
	}
	return findings
}
