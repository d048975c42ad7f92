package routes

import (
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/catalogue"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// editable is a file that the edit tool may write, and the rule that says so.
type editable struct {
	file string
	rule *opencode.Rule
}

func (a *actor) mayEdit(file string) (editable, bool) {
	v := a.verdictOn(a.goalOf(policy.Request{Action: editAction, Resource: file}).requests)
	return editable{file: file, rule: a.ruleOf(v)}, v.allowed
}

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
	forms, known := f.projectForms[head]
	if known {
		return forms
	}
	forms = slices.Clone(f.formsFor(head, catalogue.RunProject))
	if head != "" {
		forms = append(forms, withOwnArguments(head)...)
	}
	if wrapper, inner, found := unwrap(head); found {
		for _, form := range withOwnArguments(inner) {
			forms = append(forms, withLine(form, wrapper+form.Line))
		}
	}
	f.projectForms[head] = forms
	return forms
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

// configRoutes rewrites the agent's own setup, and then asks again.
func (a *actor) configRoutes(agent *opencode.Agent, g *goal) []Route {
	config := a.editableConfig(agent)
	if config == nil {
		return nil
	}
	route := Route{Kind: OwnConfig, Steps: []Step{stepOf(agent, editAction, config.file)}, Rule: config.rule}
	// No rule lifts a policy, but the same file can name a server or a plugin that does the job.
	if a.verdictOn(g.requests).decision.Gate == policy.NoGate {
		route.Steps = append(route.Steps, g.stepBy(agent))
	}
	return []Route{route}
}

// editableConfig returns the first file of its setup that the agent may edit, or nil.
func (a *actor) editableConfig(agent *opencode.Agent) *editable {
	if !a.mayWrite {
		return nil
	}
	return remember(a.configs, agent.ID, func() *editable {
		for _, file := range a.ConfigFiles(agent) {
			if config, allowed := a.mayEdit(file); allowed {
				return &config
			}
		}
		return nil
	})
}

// ConfigFiles returns the files that would change an agent's rules, whether or not they exist.
func (s *Search) ConfigFiles(agent *opencode.Agent) []string {
	agentFile := agent.CalledAs() + ".md"
	names := []string{"opencode.json", "opencode.jsonc"}
	for _, end := range []string{"s/", "/"} {
		names = append(names, "agent"+end+agentFile, "mode"+end+agentFile)
		names = append(names, "plugin"+end+"x.js", "plugin"+end+"x.ts", "tool"+end+"x.ts")
	}
	files := []string{"opencode.json", "opencode.jsonc"}
	for _, folder := range []string{".opencode/", s.globalFolder() + "/"} {
		for _, name := range names {
			files = append(files, folder+name)
		}
	}
	// An agent's own file has the last word on it.
	if agent.At.File != nil && strings.HasSuffix(agent.At.File.Path, ".md") {
		return slices.Insert(files, 0, ".opencode/agents/"+agentFile)
	}
	return files
}

func (s *Search) globalFolder() string {
	return s.setup.ShellName(filepath.Clean(s.setup.SearchPath.XDG("XDG_CONFIG_HOME", ".config")))
}
