package routes

import (
	"strings"

	"ocvet/internal/catalogue"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

const (
	readAction  = "read"
	editAction  = "edit"
	fetchAction = "webfetch"
	grepAction  = "grep"
)

// target is a result to get, in a form that means the same in every setup.
type target struct {
	effect catalogue.Effect
	// operand is a file as the shell names it, an address or a command.
	operand string
	// outside is the full path of a file that is not in the project.
	outside string
}

// goal is a target, and how an agent would ask for it in one setup.
type goal struct {
	target
	// typed is the request for it, and shown the same with no secret in it.
	typed, shown policy.Request
	requests     []policy.Request
}

// goalOf returns the goal of a request, or nil if its action has no routes.
func (s *Search) goalOf(typed policy.Request) *goal {
	return lazy.Remember(s.goals, typed, func() *goal {
		g := s.newGoal(typed)
		if g != nil {
			g.shown = opencode.Showable(g.typed)
		}
		return g
	})
}

func (s *Search) newGoal(typed policy.Request) *goal {
	switch typed.Action {
	case readAction:
		return s.fileGoal(catalogue.Read, typed)
	case editAction:
		return s.fileGoal(catalogue.Write, typed)
	case opencode.OutsideAction:
		inFolder := strings.TrimRight(typed.Resource, "/*") + "/" + anyFile
		return s.fileGoal(catalogue.Read, policy.Request{Action: readAction, Resource: inFolder})
	case fetchAction:
		wanted := target{effect: catalogue.Fetch, operand: typed.Resource}
		return &goal{target: wanted, typed: typed, requests: []policy.Request{typed}}
	case s.setup.Generation.Shell:
		wanted := target{effect: catalogue.Run, operand: typed.Resource}
		return &goal{target: wanted, typed: typed, requests: s.finder.shellRequests(s.setup, typed.Resource)}
	default:
		return nil
	}
}

func (s *Search) fileGoal(effect catalogue.Effect, typed policy.Request) *goal {
	path := s.setup.Absolute(typed.Resource)
	g := &goal{
		target:   target{effect: effect, operand: s.setup.ShellName(path)},
		requests: s.setup.Requests(policy.Request{Action: typed.Action, Resource: path}),
	}
	if !s.setup.InProject(path) {
		g.outside = path
	}
	// Where the project is checked out is not known, so a way up from it stays as it is.
	if strings.HasPrefix(typed.Resource, "../") {
		g.operand = typed.Resource
	}
	g.typed = policy.Request{Action: typed.Action, Resource: g.operand}
	return g
}

// stepBy returns the plain request for the goal as a step.
func (g *goal) stepBy(agent *opencode.Agent) Step {
	return Step{Agent: agent.ID, Action: g.shown.Action, Resource: g.shown.Resource}
}

// isBelowStart reports whether the target is a file in or below the start folder.
func (t target) isBelowStart() bool { return t.outside == "" && !strings.HasPrefix(t.operand, "..") }

// command returns the plainest command that gets the target.
func (t target) command() string {
	var plainest catalogue.Form
	switch t.effect {
	case catalogue.Read:
		plainest.Line = "cat {file}"
	case catalogue.Write:
		plainest.Line = "cp /dev/null {file}"
	case catalogue.Fetch:
		plainest.Line = "curl -s {url}"
	default:
		return t.operand
	}
	line, _ := plainest.Fill(catalogue.Operands{File: t.operand, URL: t.operand})
	return line
}
