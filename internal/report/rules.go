package report

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"ocvet/analyzers"
)

// Rules lists the rules.
func (p *Printer) Rules() {
	var rows [][]string
	for _, a := range analyzers.All() {
		rows = append(rows, []string{a.ID, a.Level.String(), a.Summary})
	}
	p.table("", rows)
	p.line("\nocvet rules ID shows a rule's page.")
}

// RulePage writes a rule's page, in Markdown that also reads as text.
func (p *Printer) RulePage(a *analyzers.Analyzer) {
	p.raw(fmt.Sprintf("# %s\n\n%s Level: %s.\n\n%s\n", a.ID, a.Summary, a.Level, a.Doc))
	p.example("Bad", a.Bad.Files())
	p.example("Good", a.Good.Files())
}

func (p *Printer) example(title string, files map[string]string) {
	p.raw("\n## " + title + "\n")
	for _, name := range slices.Sorted(maps.Keys(files)) {
		language := strings.TrimPrefix(path.Ext(name), ".")
		p.raw(fmt.Sprintf("\n`%s`\n\n```%s\n%s```\n", name, language, files[name]))
	}
}

type jsonRule struct {
	ID      string            `json:"id"`
	Level   string            `json:"level"`
	Summary string            `json:"summary"`
	Doc     string            `json:"doc"`
	Bad     map[string]string `json:"bad"`
	Good    map[string]string `json:"good"`
}

// RulesJSON writes rules with their pages.
func (p *Printer) RulesJSON(chosen ...*analyzers.Analyzer) error {
	var out struct {
		Rules []jsonRule `json:"rules"`
	}
	for _, a := range chosen {
		rule := jsonRule{
			ID: a.ID, Level: a.Level.String(), Summary: a.Summary, Doc: a.Doc,
			Bad: a.Bad.Files(), Good: a.Good.Files(),
		}
		out.Rules = append(out.Rules, rule)
	}
	return JSON(p, &out)
}
