package report

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/access"
	"ocvet/internal/envelope"
	"ocvet/internal/ruleedit"
	"ocvet/internal/words"
)

// mostNamed is how many routes are named, and how many of the rules that stay in force under a new one.
const mostNamed = 5

// RuleEdits writes what allow, ask, deny or unset did.
func (p *Printer) RuleEdits(r *ruleedit.Result) {
	if r.OK {
		for _, rule := range r.Rules {
			p.editedRule(rule, r.DryRun)
		}
		p.editedFiles(r)
		p.editEffects(r)
	}
	p.envelope(&r.Envelope)
}

func (p *Printer) editedRule(rule ruleedit.Rule, dryRun bool) {
	verb := string(rule.Outcome)
	switch {
	case rule.Outcome == ruleedit.Unchanged:
		verb = "already there"
	case dryRun:
		verb = "would be " + verb
	}
	text := fmt.Sprintf("%s %s %q", rule.Effect, rule.Action, rule.Resource)
	if rule.Agent != nil {
		text += " for agent " + *rule.Agent
	}
	p.line(bold+"%s: "+green+"%s:"+plain+" %s", rule.String(), verb, text)
	if rule.Note != "" {
		p.line(faint+"  %s"+plain, rule.Note)
	}
	var staying []ruleedit.Override
	for _, o := range rule.Overrides {
		if o.Expected {
			staying = append(staying, o)
		}
	}
	for _, o := range staying[:min(len(staying), mostNamed)] {
		p.line("  still in force: %s "+faint+"(%s)"+plain, o.Rule, o.String())
	}
	if more := len(staying) - mostNamed; more > 0 {
		p.line("  and %s", words.Count(more, "more rule"))
	}
}

func (p *Printer) editedFiles(r *ruleedit.Result) {
	for _, file := range r.Files {
		p.line("")
		if len(r.Files) > 1 {
			p.line(bold+"%s"+plain, file.File)
		}
		for _, line := range file.Diff {
			style := green
			if strings.HasPrefix(line, "-") {
				style = red
			}
			p.line(style+"%s"+plain, clip(strings.ReplaceAll(line, "\t", "  "), ruleWidth))
		}
	}
}

func (p *Printer) editEffects(r *ruleedit.Result) {
	if len(r.Files) == 0 {
		return
	}
	p.line("")
	if slices.ContainsFunc(r.Changes, func(c access.Change) bool { return !c.Internal }) {
		p.line("What changes (%s):", r.Host.String())
	} else {
		p.line("No request gets another effect here (%s).", r.Host.String())
	}
	p.changeLines(r.Changes)
	for _, route := range r.Routes[:min(len(r.Routes), mostNamed)] {
		p.line(yellow+"route:"+plain+" %s gets around %s with no prompt "+faint+"(what allows it: %s)"+plain,
			route.Phrase, route.Around, route.String())
	}
	if more := len(r.Routes) - mostNamed; more > 0 {
		p.line("and %s; ocvet audit shows them all", words.Count(more, "more route"))
	}
	for _, backup := range r.Backups {
		p.line(faint+"backup: %s"+plain, backup)
	}
	p.writtenForV2(&r.Envelope)
}

// writtenForV2 tells a user of V1 what a new rule in V2's form does there.
func (p *Printer) writtenForV2(e *envelope.Envelope) {
	if e.HasNoSign {
		p.line(yellow + "note:" + plain + " V1 refuses to start on this form of a rule. If you run V1, it needs --host v1.")
	}
}
