package ruleedit

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/scramble"
)

// firstOpened returns a probe outside the scope that some agent may make more freely afterwards.
func firstOpened(before, after *opencode.Setup, scope *policy.Scope) (policy.Request, bool) {
	for _, was := range before.Agents {
		for _, action := range []string{"bash", "read", "edit", "webfetch"} {
			for _, resource := range probes {
				probe := policy.Request{Action: action, Resource: resource}
				isWeaker := after.Agent(was.ID).Access.Decide(probe).Effect.Weaker(was.Access.Decide(probe).Effect)
				if isWeaker && !scope.Contains(probe) {
					return probe, true
				}
			}
		}
	}
	return policy.Request{}, false
}

func TestProjectEditsOnV1OpenNothingElseUnderUnseenGlobals(t *testing.T) {
	a := author{rng: rand.New(rand.NewPCG(7, 7)), generation: opencode.V1}
	m := (&hosttest.Case{Files: map[string]string{globalName: "{}", projectName: "{}"}}).LayOut(t)
	empty := m.Load(t, opencode.V1)
	stacked := func(global, project string) *opencode.Setup {
		texts := map[string]string{m.Path(globalName): global, m.Path(projectName): project}
		return opencode.Reload([]*opencode.Setup{empty}, empty.Tree().With(texts))[0]
	}
	const rounds = 40
	made := 0
	for range rounds {
		project := a.files()[projectName]
		request := a.request()
		request.Agent = ""
		e := newEditor(stacked("{}", project), Options{Project: true})
		if failure := e.doAll([]Request{request}); failure != nil || len(e.draft.Changes) == 0 {
			continue
		}
		made++
		scope := e.done[0].scope
		for range 5 {
			global, edited := a.files()[globalName], e.draft.Changes[0].New
			if probe, opened := firstOpened(stacked(global, project), stacked(global, edited), scope); opened {
				t.Fatalf("%s opens %s\nglobal: %q\nwas: %q\nnow: %q", request, probe, global, project, edited)
			}
		}
	}
	if made < rounds/2 {
		t.Errorf("only %d edits were made, too few to show anything", made)
	}
}

// keyedProject returns a project with rules at the top level, for an agent, and under tools.
func (a author) keyedProject() string {
	top, _ := a.rules(false)
	own, _ := a.rules(false)
	tools := scramble.Pick(a.rng, "", "", "", `"bash": false`, `"bash": true`, `"*": false`, `"*": true`)
	return `{"tools": {` + tools + "}, " + top + `, "agent": {"own": {` + scramble.Pick(a.rng, "", own) + "}}}"
}

// firstOverridden returns a probe that opens although the project had decided it, or opens to another effect.
func firstOverridden(before, after *opencode.Setup, effect policy.Effect) (policy.Request, bool) {
	for _, was := range before.Agents {
		for _, action := range []string{"bash", "read", "edit"} {
			for _, resource := range probes {
				probe := policy.Request{Action: action, Resource: resource}
				old := was.Rules[was.Access.Decide(probe).Index]
				now := after.Agent(was.ID).Access.Decide(probe).Effect
				isProjects := old.Layer != nil && !before.IsGlobal(old.Layer)
				if now.Weaker(old.Effect) && (isProjects || now.Weaker(effect)) {
					return probe, true
				}
			}
		}
	}
	return policy.Request{}, false
}

func TestGlobalEditsOnV1OpenOnlyWhatTheySayUnderUnseenProjects(t *testing.T) {
	a := author{rng: rand.New(rand.NewPCG(8, 8)), generation: opencode.V1}
	m := (&hosttest.Case{Files: map[string]string{globalName: "{}", agentName: "", projectName: "{}"}}).LayOut(t)
	empty := m.Load(t, opencode.V1)
	stacked := func(texts map[string]string, project string) *opencode.Setup {
		texts[m.Path(projectName)] = project
		return opencode.Reload([]*opencode.Setup{empty}, empty.Tree().With(maps.Clone(texts)))[0]
	}
	rounds := 200
	if testing.Short() {
		rounds = 40
	}
	refused := 0
	for range rounds {
		files := a.files()
		old := map[string]string{m.Path(globalName): files[globalName], m.Path(agentName): files[agentName]}
		request := a.request()
		alone := stacked(old, "{}")
		e := newEditor(alone, Options{})
		if failure := e.doAll([]Request{request}); failure != nil {
			refused++
			continue
		}
		edited := maps.Clone(old)
		for _, change := range e.draft.Changes {
			edited[change.Old.Real] = change.New
		}
		result := &Result{After: e.draft.Setups[0]}
		result.warnOfProjects(alone, e.done)
		isExpanded := strings.Contains(edited[m.Path(globalName)], `"**"`)
		warnsOfTools := strings.Contains(strings.Join(result.Warnings, "\n"), `if it names "*" under "tools"`)
		for range 8 {
			project := a.keyedProject()
			before := stacked(old, project)
			after := stacked(edited, project)
			if isExpanded {
				// The old effect now also decides what a project's object leaves out. That reaches the
				// agents that call no tools, and beats a "*" that tools has moved first, as the warning says.
				before.Agents = slices.DeleteFunc(slices.Clone(before.Agents), (*opencode.Agent).Internal)
				if warnsOfTools && strings.HasPrefix(project, `{"tools": {"*"`) {
					continue
				}
			}
			if probe, opened := firstOpened(before, after, e.done[0].scope); opened {
				t.Fatalf("%s opens %s\nwas: %q\nnow: %q", request, probe, old, edited)
			}
			if probe, opened := firstOverridden(before, after, request.Effect); opened && len(result.Warnings) == 0 {
				t.Fatalf("%s opens %s with no warning\nwas: %q\nnow: %q", request, probe, old, edited)
			}
		}
	}
	if refused > rounds/25 {
		t.Errorf("%d of %d requests were refused", refused, rounds)
	}
}
