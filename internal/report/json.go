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
	SchemaVersion int              `json:"schemaVersion"`
	Findings      []jsonFinding    `json:"findings"`
	Fixed         []jsonFinding    `json:"fixed"`
	Setups        []jsonSetup      `json:"setups"`
	Repositories  []jsonRepository `json:"repositories,omitempty"`
	Summary       counts           `json:"summary"`
}

type jsonFinding struct {
	Rule  string `json:"rule"`
	Level string `json:"level"`
	// Repository is set if several were checked.
	Repository string `json:"repository,omitempty"`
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
	Sample bool           `json:"sample"`
}

type jsonRepository struct {
	Path    string  `json:"path"`
	Verdict verdict `json:"verdict"`
	Policy  verdict `json:"policy,omitempty"`
	Error   string  `json:"error,omitempty"`
	Summary counts  `json:"summary"`
}

// FindingsJSON writes a result as JSON, notes included.
func (p *Printer) FindingsJSON(r *check.Result) error {
	return JSON(p, &jsonResult{
		SchemaVersion: 1,
		Findings:      jsonFindings(r.Findings, r),
		Fixed:         jsonFindings(r.Fixed, r),
		Setups:        jsonSetups(r),
		Repositories:  jsonRepositories(r),
		Summary:       count(r),
	})
}

func jsonRepositories(r *check.Result) []jsonRepository {
	out := make([]jsonRepository, len(r.Repositories))
	for i, repository := range r.Repositories {
		out[i] = jsonRepository{
			Path:    repository.Name,
			Verdict: verdictOf(repository),
			Policy:  policyVerdict(repository, r),
			Summary: count(repository.Result),
		}
		if repository.Err != nil {
			out[i].Error = secrets.Mask(repository.Err.Error())
			out[i].Summary.Complete = false
		}
	}
	return out
}

func jsonSetups(r *check.Result) []jsonSetup {
	out := make([]jsonSetup, len(r.Setups))
	for i, s := range r.Setups {
		out[i] = jsonSetup{
			Role:   s.SearchPath.Role,
			Folder: r.Shown(s.SearchPath.Dir),
			Host:   access.HostOf(s),
			Sample: s.SearchPath.Sample != "",
		}
	}
	return out
}

func jsonFindings(findings []*finding.Finding, r *check.Result) []jsonFinding {
	out := make([]jsonFinding, len(findings))
	names := repositoryNames(r)
	for i, f := range findings {
		out[i] = jsonFindingOf(f, r)
		out[i].Repository = names[f]
	}
	return out
}

func jsonFindingOf(f *finding.Finding, r *check.Result) jsonFinding {
	out := jsonFinding{
		Rule:      f.Rule,
		Level:     f.Level.String(),
		jsonPlace: jsonPlaceOf(f.At, message(f), r),
		Related:   make([]jsonPlace, len(f.Related)),
	}
	for i, related := range f.Related {
		out.Related[i] = jsonPlaceOf(related.At, secrets.Mask(related.Message), r)
	}
	if f.Fix != nil {
		out.Fix = &jsonFix{Title: secrets.Mask(f.Fix.Title), Safe: f.Fix.Safe}
	}
	return out
}

func jsonPlaceOf(at source.Span, message string, r *check.Result) jsonPlace {
	start := at.Position()
	return jsonPlace{File: r.Shown(at.File.Path), Line: start.Line, Column: start.Column, Message: message}
}
