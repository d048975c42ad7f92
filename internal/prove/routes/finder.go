package routes

import (
	"slices"
	"strings"

	"ocvet/internal/catalogue"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Finder shares work between agents and setups that have the same rules. It is
// not safe for concurrent use.
type Finder struct {
	surveyed surveyed

	// The rest remembers what the function of a like name returned.
	searches     map[*opencode.Setup]*Search
	shells       map[string]*shell
	commands     map[commandKey][]policy.Request
	refusals     map[commandKey]bool
	spellings    map[string][]catalogue.Spelling
	fitted       map[fitKey][]*catalogue.Form
	projectForms map[string][]*catalogue.Form
	guards       map[*policy.Pattern]bool
	masked       map[string]string
}

type commandKey struct {
	generation *opencode.Generation
	top, line  string
}

// NewFinder returns a finder that knows nothing yet.
func NewFinder() *Finder {
	return &Finder{
		surveyed:     newSurveyed(),
		searches:     map[*opencode.Setup]*Search{},
		shells:       map[string]*shell{},
		commands:     map[commandKey][]policy.Request{},
		refusals:     map[commandKey]bool{},
		spellings:    map[string][]catalogue.Spelling{},
		fitted:       map[fitKey][]*catalogue.Form{},
		projectForms: map[string][]*catalogue.Form{},
		guards:       map[*policy.Pattern]bool{},
		masked:       map[string]string{},
	}
}

// Search finds the routes of one setup. Its methods also take an agent that is
// a copy of one of the setup's, with other Rules and Access.
type Search struct {
	finder        *Finder
	setup         *opencode.Setup
	goals         map[policy.Request]*goal
	actors        map[*policy.List]*actor
	reaches       map[*opencode.Agent]*reach
	sharedReaches map[reachKey]*reach
	reachKeys     map[reachKey]*reachKey
	// called holds each agent with the rules that it has as a subagent.
	called   map[*opencode.Agent]*opencode.Agent
	named    map[namedKey][]policy.Request
	examples map[exampleKey][]policy.Request
	standing map[powerKey]standIns
}

const (
	mostSearches = 4
	mostShells   = 16
)

// In returns the search for a setup.
func (f *Finder) In(setup *opencode.Setup) *Search {
	return lazy.Remember(f.searches, setup, func() *Search {
		// Callers work through setups in turn, so what the old ones needed only takes up room.
		if len(f.searches) == mostSearches {
			clear(f.searches)
		}
		if len(f.shells) >= mostShells {
			clear(f.shells)
		}
		return &Search{
			finder:        f,
			setup:         setup,
			goals:         map[policy.Request]*goal{},
			actors:        map[*policy.List]*actor{},
			reaches:       map[*opencode.Agent]*reach{},
			sharedReaches: map[reachKey]*reach{},
			reachKeys:     map[reachKey]*reachKey{},
			called:        map[*opencode.Agent]*opencode.Agent{},
			named:         map[namedKey][]policy.Request{},
			examples:      map[exampleKey][]policy.Request{},
			standing:      map[powerKey]standIns{},
		}
	})
}

// Around returns the routes to what a request would do, plainest first. It
// returns none for a request that is allowed.
func (s *Search) Around(agent *opencode.Agent, typed policy.Request) []Route {
	if typed.Action == s.setup.Generation.Shell {
		typed.Resource = s.stoppedCommand(agent, typed.Resource)
	}
	g := s.goalOf(typed)
	if g == nil || decideAll(agent.Access, g.requests).allowed {
		return nil
	}
	return s.routes(agent, g)
}

// stoppedCommand narrows a line to its one command that is not allowed, if there is just one.
func (s *Search) stoppedCommand(agent *opencode.Agent, line string) string {
	stopped := slices.DeleteFunc(slices.Clone(s.finder.shellRequests(s.setup, line)), func(r policy.Request) bool {
		return agent.Access.Decide(r).Effect == policy.Allow
	})
	if len(stopped) == 1 && stopped[0].Action == s.setup.Generation.Shell {
		return stopped[0].Resource
	}
	return line
}

// routes returns the ways to a goal that need no person, plainest first. The
// plain request is one of them if it is allowed, or if its prompt is accepted unseen.
func (s *Search) routes(agent *opencode.Agent, g *goal) []Route {
	routes := s.ownRoutes(agent, g)
	routes = append(routes, s.delegatedRoutes(agent, g, routes)...)
	plainestFirst(routes)
	return routes
}

// ownRoutes returns the routes that need no other agent.
func (s *Search) ownRoutes(agent *opencode.Agent, g *goal) []Route {
	a := s.actorOf(agent)
	routes := a.routesOfKind(agent, g, Direct)
	for _, kind := range Kinds {
		routes = append(routes, a.routesOfKind(agent, g, kind)...)
	}
	return routes
}

// shellRequests is Setup.Requests for a shell line. The result must not be changed.
func (f *Finder) shellRequests(setup *opencode.Setup, line string) []policy.Request {
	split := func() []policy.Request {
		return setup.Requests(policy.Request{Action: setup.Generation.Shell, Resource: line})
	}
	// Where such a path leads depends on the start folder.
	if strings.Contains(line, "..") {
		return split()
	}
	top, _ := setup.Folders()
	return lazy.Remember(f.commands, commandKey{generation: setup.Generation, top: top, line: line}, split)
}

func (f *Finder) refuses(setup *opencode.Setup, line string) bool {
	return lazy.Remember(f.refusals, commandKey{generation: setup.Generation, line: line}, func() bool {
		return setup.Refuses(policy.Request{Action: setup.Generation.Shell, Resource: line})
	})
}

func (f *Finder) spellingsOf(command string) []catalogue.Spelling {
	return lazy.Remember(f.spellings, command, func() []catalogue.Spelling { return catalogue.Spellings(command) })
}

// shown is opencode.Shown for a text that many agents and restrictions have.
func (f *Finder) shown(text string) string {
	return lazy.Remember(f.masked, text, func() string { return opencode.Shown(text) })
}
