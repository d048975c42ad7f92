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

// prompt is a call that today's rules ask about.
type prompt struct {
	agent *opencode.Agent
	asks  []ask
	// habits holds the habit of each ask once.
	habits []*habit
	// times leaves out when it was rejected or did not run. It is counted only while the prompt is remembered.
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

// mostRemembered bounds the memory for a history in which few calls are alike.
const mostRemembered = 10_000

// replay decides calls as today's rules would, and counts those that ask.
type replay struct {
	setup              *opencode.Setup
	calls, promptCount int
	// remembered holds the prompt of each of the first distinct calls, or nil if it does not ask.
	remembered map[usage]*prompt
	// forgot is set if a prompt that rules could save is not among those.
	forgot bool
	habits map[habitKey]*habit
}

func newReplay(setup *opencode.Setup) *replay {
	return &replay{setup: setup, remembered: map[usage]*prompt{}, habits: map[habitKey]*habit{}}
}

func (r *replay) add(call history.Call) {
	r.calls++
	p, isRemembered := r.recall(r.usageOf(call))
	if p == nil {
		return
	}
	r.promptCount++
	for _, h := range p.habits {
		h.prompts++
		if call.Completed {
			h.ran++
		}
	}
	if !call.Completed || !p.isHarmless() {
		return
	}
	if p.times == 0 {
		for _, a := range p.asks {
			a.habit.addExample(example{agent: p.agent, request: a.request})
		}
	}
	p.times++
	r.forgot = r.forgot || !isRemembered
}

// recall returns the prompt of a call, and reports whether it is remembered.
func (r *replay) recall(used usage) (*prompt, bool) {
	if p, isKnown := r.remembered[used]; isKnown {
		return p, true
	}
	p := r.promptFor(used)
	if len(r.remembered) == mostRemembered {
		return p, false
	}
	r.remembered[used] = p
	return p, true
}

// callReader visits the recorded calls.
type callReader func(visit func(history.Call)) error

// eachHarmless visits the prompts that ran and that rules could save. It reads
// the calls again for those that were not remembered.
func (r *replay) eachHarmless(read callReader, visit func(*prompt)) error {
	for _, p := range r.remembered {
		if p != nil && p.times > 0 {
			visit(p)
		}
	}
	if !r.forgot {
		return nil
	}
	return read(func(call history.Call) {
		p, isRemembered := r.recall(r.usageOf(call))
		if p != nil && !isRemembered && call.Completed && p.isHarmless() {
			p.times = 1
			visit(p)
		}
	})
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
	p := &prompt{agent: used.agent}
	for _, request := range requests {
		decision := used.agent.Access.Decide(request)
		if decision.Effect == policy.Deny {
			return nil
		}
		if decision.Effect == policy.Ask {
			p.add(request, r.habitOf(request, r.setup.Decider(used.agent, decision)))
		}
	}
	if p.asks == nil {
		return nil
	}
	return p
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

func (p *prompt) add(request policy.Request, h *habit) {
	p.asks = append(p.asks, ask{request: request, habit: h})
	if !slices.Contains(p.habits, h) {
		p.habits = append(p.habits, h)
	}
}

// isHarmless reports whether each of the prompt's habits may get a rule.
func (p *prompt) isHarmless() bool {
	return !slices.ContainsFunc(p.habits, func(h *habit) bool { return !h.harmless })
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
