package report

import (
	"ocvet/internal/access"
	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

type jsonResult struct {
	SchemaVersion int           `json:"schemaVersion"`
	Findings      []jsonFinding `json:"findings"`
	Fixed         []jsonFinding `json:"fixed"`
	Setups        []jsonSetup   `json:"setups"`
	Summary       counts        `json:"summary"`
}

type jsonFinding struct {
	Rule  string `json:"rule"`
	Level string `json:"level"`
	jsonPlace
	Related []jsonPlace `json:"related"`
	Fix     *jsonFix    `json:"fix"`
}

type jsonPlace struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

type jsonFix struct {
	Title string `json:"title"`
	Safe  bool   `json:"safe"`
}

type jsonSetup struct {
	Role   workspace.Role `json:"role"`
	Folder string         `json:"folder"`
	Host   access.Host    `json:"host"`
}

// FindingsJSON writes a result as JSON, notes included.
func (p *Printer) FindingsJSON(r *check.Result) error {
	out := jsonResult{1, jsonFindings(r.Findings, r), jsonFindings(r.Fixed, r), []jsonSetup{}, count(r)}
	for _, s := range r.Setups {
		out.Setups = append(out.Setups, jsonSetup{s.SearchPath.Role, r.Shown(s.SearchPath.Dir), access.HostOf(s)})
	}
	return JSON(p, &out)
}

func jsonFindings(findings []*finding.Finding, r *check.Result) []jsonFinding {
	place := func(at source.Span, message string) jsonPlace {
		start := at.Position()
		return jsonPlace{r.Shown(at.File.Path), start.Line, start.Column, message}
	}
	out := make([]jsonFinding, len(findings))
	for i, f := range findings {
		out[i] = jsonFinding{f.Rule, f.Level.String(), place(f.At, message(f)), []jsonPlace{}, nil}
		for _, related := range f.Related {
			out[i].Related = append(out[i].Related, place(related.At, related.Message))
		}
		if f.Fix != nil {
			out[i].Fix = &jsonFix{secrets.Mask(f.Fix.Title), f.Fix.Safe}
		}
	}
	return out
}
