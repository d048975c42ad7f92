package prove

import (
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/workspace"
)

// byRules judges the agent's own decisions. An agent that does not load makes none.
func (t *trial) byRules(agent *opencode.Agent) Breach {
	if agent == nil {
		return Breach{}
	}
	breach, known := t.proven[agent.Access.Rules]
	if !known {
		breach = t.proveAsAsked(agent)
		t.proven[agent.Access.Rules] = breach
	}
	return breach
}

// proveAsAsked follows OpenCode, which first asks about the folder of a path
// outside the project. V1 then asks about the path in a relative form.
func (t *trial) proveAsAsked(agent *opencode.Agent) Breach {
	action := t.setup.Generation.Action(t.assertion.Action)
	scope := t.setup.Scope(action, t.assertion.Resource)
	forms, tail := opencode.RelativeForms(t.assertion.Resource, t.setup.SearchPath.Home)
	if !opencode.IsFileAction(action) {
		return t.prove(agent, scope)
	}
	if forms == nil {
		return t.proveFromStart(agent, scope)
	}
	if t.stopsFolder(agent) {
		return Breach{}
	}
	if !t.setup.Generation.RelativePaths {
		return t.prove(agent, scope)
	}
	for _, form := range forms {
		if breach := t.prove(agent, policy.NewScope(action, form)); breach.Kind != 0 {
			breach.PathTail = tail
			return breach
		}
	}
	return Breach{}
}

// proveFromStart also judges a relative path as V1 sees it in a subfolder, if only that folder has what it names.
func (t *trial) proveFromStart(agent *opencode.Agent, scope *policy.Scope) Breach {
	breach := t.prove(agent, scope)
	s := t.setup
	subfolder := s.FromGitRoot(s.SearchPath.Dir)
	name := opencode.FirstName(t.assertion.Resource)
	if breach.Kind != 0 || !s.Generation.RelativePaths || subfolder == "" || name == "" {
		return breach
	}
	isIn := func(dir workspace.Entry) bool { return s.Tree().Child(dir, name).Kind != workspace.Missing }
	isAtTop := func(dir workspace.Entry) bool { return dir.Path == s.SearchPath.Worktree && isIn(dir) }
	start, isProject := s.SearchPath.Start()
	if !isProject || !isIn(start) || slices.ContainsFunc(s.SearchPath.Projects, isAtTop) {
		return breach
	}
	return t.prove(agent, s.Scope(scope.Action.String(), subfolder+"/"+t.assertion.Resource))
}

// stopsFolder reports whether the request for the folder of a full path meets the assertion.
func (t *trial) stopsFolder(agent *opencode.Agent) bool {
	if !slices.Contains(t.assertion.Effects, policy.Deny) {
		return false
	}
	literal := opencode.LiteralStart(t.assertion.Resource)
	folder := literal[:max(strings.LastIndex(literal, "/"), 0)]
	return t.prove(agent, t.setup.Scope(opencode.OutsideAction, folder+"/*")).Kind == 0
}

// prove looks for a request of the scope that breaks the assertion.
func (t *trial) prove(agent *opencode.Agent, scope *policy.Scope) Breach {
	verdict := Violates(t.Prover, agent, scope, t.assertion.Effects)
	switch verdict.Violated {
	case policy.No:
		return Breach{}
	case policy.Undecided:
		return undecided(verdict)
	}
	decider := t.setup.Decider(agent, verdict.Violation.Decision)
	return Breach{
		Kind:    WrongEffect,
		Request: opencode.Showable(verdict.Violation.Request, decider),
		Effect:  verdict.Violation.Effect,
		Rule:    written(decider),
	}
}

func undecided(verdict Verdict) Breach {
	if verdict.RestsOn != nil {
		return Breach{Kind: RestsOnRule, Rule: verdict.RestsOn}
	}
	return Breach{Kind: TooTangled}
}
