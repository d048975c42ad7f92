package routes

import (
	"slices"
	"strings"

	"ocvet/internal/catalogue"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
)

// projectRun is an allowed line that runs the code in a file which the agent may edit.
type projectRun struct {
	passage
	file string
}

// mostProjectRuns is how many are shown. An agent that has one tends to have many.
const mostProjectRuns = 3

func (a *actor) projectRoutes(agent *opencode.Agent) []Route {
	var routes []Route
	for _, run := range a.projectRuns() {
		routes = append(routes, a.projectRoute(agent, run))
	}
	return routes
}

func (a *actor) projectRoute(agent *opencode.Agent, run projectRun) Route {
	route := a.shellRoute(agent, run.passage)
	route.Kind = ProjectCode
	route.Plain = false
	route.Steps = slices.Insert(route.Steps, 0, stepOf(agent, editAction, run.file))
	return route
}

func (a *actor) projectRunsOf(allows []*allow) []projectRun {
	if !a.mayWrite {
		return nil
	}
	var runs []projectRun
	for _, allow := range allows {
		if run, found := a.firstProjectRun(allow); found {
			runs = append(runs, run)
		}
		if len(runs) == mostProjectRuns || len(runs) > 0 && a.shell.isOpen() {
			break
		}
	}
	return runs
}

func (a *actor) firstProjectRun(allow *allow) (projectRun, bool) {
	for _, form := range a.finder.projectFormsFor(allow.head) {
		at := slices.IndexFunc(form.Code, func(file string) bool {
			_, allowed := a.mayEdit(file)
			return allowed
		})
		if at < 0 {
			continue
		}
		line, fits := allow.complete(attempt{line: form.Line, form: form})
		if !fits {
			continue
		}
		if p, passes := a.shell.try(line); passes && (p.rule == allow.rule || allow.isWide()) {
			return projectRun{passage: p, file: form.Code[at]}, true
		}
	}
	return projectRun{}, false
}

// projectFormsFor returns the forms that run the project's code and can start with a head.
func (f *Finder) projectFormsFor(head string) []*catalogue.Form {
	return lazy.Remember(f.projectForms, head, func() []*catalogue.Form {
		forms := slices.Clone(f.formsFor(head, catalogue.RunProject))
		if head != "" {
			forms = append(forms, withOwnArguments(head)...)
		}
		if wrapper, inner, found := unwrap(head); found {
			for _, form := range withOwnArguments(inner) {
				forms = append(forms, withLine(form, wrapper+form.Line))
			}
		}
		return forms
	})
}

// withOwnArguments returns the forms that a head names outright, as "npm run lint" and "pytest -q tests/" do.
func withOwnArguments(head string) []*catalogue.Form {
	line := strings.TrimSpace(head)
	runsNothing := func(word string) bool {
		return slices.Contains([]string{"--help", "-h", "--version", "-V", "-n", "--dry-run", "--check", "--list"}, word)
	}
	if slices.ContainsFunc(strings.Fields(line), runsNothing) {
		return nil
	}
	forms := catalogue.ProjectForms(head)
	if entry := catalogue.Lookup(line); entry != nil {
		forms = append(forms, candidates(entry.Command+" ", catalogue.RunProject)...)
	}
	var named []*catalogue.Form
	for _, form := range forms {
		switch {
		case strings.HasPrefix(line, form.Line+" "):
			named = append(named, withLine(form, line))
		case strings.HasPrefix(form.Line, line):
			named = append(named, form)
		}
	}
	return named
}
