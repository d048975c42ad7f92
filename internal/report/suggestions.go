package report

import (
	"fmt"
	"strconv"

	"ocvet/internal/policy"
	"ocvet/internal/suggest"
	"ocvet/internal/words"
)

// Suggestions writes the answer of suggest.
func (p *Printer) Suggestions(r *suggest.Result) {
	where := "in " + r.Folder
	if r.Days > 0 {
		where += " in the last " + words.Count(r.Days, "day")
	}
	if r.Calls == 0 {
		p.line("OpenCode has recorded no tool calls %s.", where)
		return
	}
	p.line("Of %s %s, today's rules ask about %s.", words.Count(r.Calls, "tool call"), where, strconv.Itoa(r.Prompts))
	p.proposed(r)
	p.declined(r.Declined)
	switch {
	case r.Applied != nil:
		p.line("")
		p.RuleEdits(r.Applied)
	case len(r.Suggestions) > 0 && r.Project:
		p.line("\nocvet suggest --apply writes the rules to the project's config, since its rules are the ones that ask.")
	case len(r.Suggestions) > 0:
		p.line("\nocvet suggest --apply writes the rules to your global config.")
	}
}

func (p *Printer) proposed(r *suggest.Result) {
	if len(r.Suggestions) == 0 {
		if r.Prompts > 0 {
			p.line("There is no rule to propose.")
		}
		return
	}
	p.line("\n"+bold+"These rules would have saved %s, and open no known route around a restriction:"+plain,
		words.Count(r.Saved, "prompt"))
	var rows [][]string
	for _, suggestion := range r.Suggestions {
		count := strconv.Itoa(suggestion.Prompts)
		for _, rule := range suggestion.Rules {
			rows = append(rows, []string{count, string(rule.Effect), habitName(rule.Action, rule.Resource, rule.Agent)})
			count = ""
		}
	}
	p.table("  ", rows)
}

func (p *Printer) declined(declined []suggest.Declined) {
	if len(declined) == 0 {
		return
	}
	p.line("\n" + bold + "These also prompt often, but are not proposed:" + plain)
	var rows [][]string
	for _, d := range declined {
		rows = append(rows, []string{strconv.Itoa(d.Prompts), habitName(d.Action, d.Resource, d.Agent), d.Reason})
	}
	p.table("  ", rows)
}

func habitName(action, pattern, agent string) string {
	name := policy.Request{Action: action, Resource: pattern}.String()
	if agent != "" {
		name += fmt.Sprintf(" for agent %q", agent)
	}
	return name
}
