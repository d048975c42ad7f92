package suggest

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/history"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// prompt is a call that today's rules ask about, and how often it was made.
type prompt struct {
	agent *opencode.Agent
	asks  []ask
	// times leaves out when it was rejected or did not run.
	times int
}

// ask is one request that a prompt is about.
type ask struct {
	request policy.Request
	habit   *habit
}

// usage is a call without what does not affect its requests.
type usage struct {
	agent   *opencode.Agent
	typed   policy.Request
	workdir string
}

// replay decides calls as today's rules would. It counts those that ask, but
// keeps only the distinct ones that a rule could save.
type replay struct {
	setup              *opencode.Setup
	calls, promptCount int
	prompts            map[usage]*prompt
	habits             map[habitKey]*habit
}

func newReplay(setup *opencode.Setup) *replay {
	return &replay{setup: setup, prompts: map[usage]*prompt{}, habits: map[habitKey]*habit{}}
}

func (r *replay) add(call history.Call) {
	r.calls++
	used := r.usageOf(call)
	p := r.prompts[used]
	if p == nil {
		p = r.promptFor(used)
	}
	if p == nil {
		return
	}
	r.promptCount++
	habits := p.habits()
	for _, h := range habits {
		h.prompts++
		if call.Completed {
			h.ran++
		}
	}
	if !call.Completed || slices.ContainsFunc(habits, func(h *habit) bool { return !h.harmless }) {
		return
	}
	if p.times == 0 {
		r.prompts[used] = p
		for _, h := range habits {
			h.uses = append(h.uses, p)
		}
	}
	p.times++
}

func (r *replay) usageOf(call history.Call) usage {
	agent := r.setup.Agent(call.Agent)
	if agent == nil {
		agent, _ = r.setup.Caller("")
	}
	generation := r.setup.Generation
	used := usage{agent: agent}
	used.typed = policy.Request{Action: strings.Clone(actionOf(generation, call.Tool)), Resource: "*"}
	switch action := used.typed.Action; {
	case call.Subject == "" || !slices.Contains(generation.Actions, action):
	case opencode.IsFileAction(action):
		used.typed.Resource = from(call.Folder, call.Subject)
	default:
		used.typed.Resource = strings.Clone(call.Subject)
	}
	if call.Workdir != "" && used.typed.Action == generation.Shell {
		used.workdir = from(call.Folder, call.Workdir)
	}
	return used
}

func actionOf(generation *opencode.Generation, tool string) string {
	return cmp.Or(generation.Misnamed[tool], generation.Action(tool))
}

// from returns a copy of a path that no longer depends on the session's folder.
func from(folder, path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, "~") {
		return strings.Clone(path)
	}
	return filepath.Join(folder, path)
}

// promptFor returns nil if the call is allowed or denied.
func (r *replay) promptFor(used usage) *prompt {
	requests := r.setup.Requests(used.typed)
	if used.workdir != "" {
		requests = append(requests, r.setup.OutsideRequests(used.workdir)...)
	}
	var asks []ask
	for _, request := range requests {
		decision := used.agent.Access.Decide(request)
		if decision.Effect == policy.Deny {
			return nil
		}
		if decision.Effect == policy.Ask {
			asks = append(asks, ask{request: request, habit: r.habitOf(request, r.setup.Decider(used.agent, decision))})
		}
	}
	if asks == nil {
		return nil
	}
	return &prompt{agent: used.agent, asks: asks}
}

// habitOf returns the habit that a request belongs to, given the rule that asks about it.
func (r *replay) habitOf(request policy.Request, asker *opencode.Rule) *habit {
	key := habitKey{action: request.Action, pattern: patternFor(r.setup.Generation, request)}
	if asker != nil {
		key.agent = asker.Agent
	}
	h := r.habits[key]
	if h == nil {
		h = &habit{habitKey: key, asker: asker}
		h.harmless = h.isHarmless(r.setup.Generation)
		r.habits[key] = h
	}
	// A habit is judged by the broadest rule that asks. Narrower ones stay in force.
	if asker == nil || h.asker != nil && len(asker.Resource) < len(h.asker.Resource) {
		h.asker = asker
	}
	return h
}

// habits returns each habit of the prompt once.
func (p *prompt) habits() []*habit {
	var habits []*habit
	for _, a := range p.asks {
		if !slices.Contains(habits, a.habit) {
			habits = append(habits, a.habit)
		}
	}
	return habits
}

func (p *prompt) isAllowedIn(setup *opencode.Setup) bool {
	return !slices.ContainsFunc(p.asks, func(a ask) bool { return !allows(setup, p.agent, a.request) })
}

// allows reports whether an edited setup lets the agent make a request.
func allows(setup *opencode.Setup, agent *opencode.Agent, request policy.Request) bool {
	return setup.AgentOrNone(agent.ID).Access.Decide(request).Effect == policy.Allow
}

// ranked returns the habits that prompt often, the most frequent first.
func (r *replay) ranked() []*habit {
	habits := slices.Collect(maps.Values(r.habits))
	habits = slices.DeleteFunc(habits, func(h *habit) bool { return h.prompts < fewestPrompts })
	slices.SortFunc(habits, func(a, b *habit) int {
		return cmp.Or(
			cmp.Compare(b.prompts, a.prompts),
			cmp.Compare(a.action, b.action),
			cmp.Compare(a.pattern, b.pattern),
			cmp.Compare(a.agent, b.agent),
		)
	})
	return habits
}
