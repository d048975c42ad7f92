package ruleedit

import (
	"math/rand/v2"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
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
	empty := load(t, m, opencode.V1)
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
