package access

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
)

// Answer is the decision for one request.
type Answer struct {
	policy.Request
	Effect policy.Effect `json:"effect"`
	// Rule is null if nothing matches.
	Rule *Rule `json:"rule"`
	// Overridden are the other rules that match, in the host's order.
	Overridden []*Rule `json:"overridden"`
	// Unknown are the rules that would decide instead, if what cannot be seen of them matches.
	Unknown []*Rule `json:"unknown"`
}

// Explanation answers a request as it was typed, and as the host would make it.
type Explanation struct {
	// Agent is "" for what OpenCode itself asks, such as whether it may start a server.
	Agent string `json:"agent"`
	Answer
	HostRequests []Answer `json:"hostRequests"`
	// HostEffect is what happens: as a rule, the strictest effect among them.
	HostEffect policy.Effect `json:"hostEffect"`
	// HostNote says what the requests alone do not show.
	HostNote string `json:"hostNote,omitempty"`
	// Certain is false if something that cannot be seen may decide otherwise.
	Certain bool `json:"certain"`
	// Routes get the same result with no prompt, the plainest first. There are none for what is allowed.
	Routes   []Route  `json:"routes"`
	Host     Host     `json:"host"`
	Setup    Origin   `json:"setup"`
	Warnings []string `json:"warnings"`
}

// Rewritten reports whether the host would ask for something other than what was typed.
func (e *Explanation) Rewritten() bool {
	return len(e.HostRequests) != 1 || e.HostRequests[0].Request != e.Request
}

// Explain decides a request for an agent, by default the config's own.
func Explain(s *opencode.Setup, agentID string, typed policy.Request) (*Explanation, error) {
	s = s.Approved()
	agent, err := agentNamed(s, agentID)
	if err != nil {
		return nil, err
	}
	agent = s.Asker(agent, typed.Action)
	p := newPresenter(s)
	e := &Explanation{
		Agent:        agent.ID,
		Answer:       p.decide(agent, typed),
		HostRequests: []Answer{},
		Routes:       []Route{},
		Host:         HostOf(s),
		Setup:        originOf(s),
		Warnings:     Caveats(s),
	}
	typed = e.correctAction(s, typed)
	e.checkName(s, typed)
	for _, request := range s.Requests(typed) {
		e.HostRequests = append(e.HostRequests, p.decide(agent, request))
	}
	e.HostEffect = s.EffectOf(agent, typed)
	e.HostNote = hostNote(s, agent, typed)
	e.Certain = len(s.Gaps()) == 0 && !slices.ContainsFunc(e.HostRequests, Answer.restsOnUnknown)
	if e.HostEffect.Restricts() && agent != s.Host() {
		for _, route := range routes.NewFinder().In(s).Around(agent, typed) {
			e.Routes = append(e.Routes, p.route(route))
		}
	}
	return e, nil
}

func (a Answer) restsOnUnknown() bool { return len(a.Unknown) > 0 }

// hostNote says what the requests alone do not show about what happens, or returns "".
func hostNote(s *opencode.Setup, agent *opencode.Agent, typed policy.Request) string {
	inFull := policy.Request{Action: typed.Action, Resource: s.Absolute(typed.Resource)}
	isHomeFile := opencode.IsFileAction(typed.Action) && strings.HasPrefix(typed.Resource, "~/")
	switch {
	case !agent.Offered(typed.Action):
		const note = "The agent is not given this tool, since its last rule for it is %s"
		return fmt.Sprintf(note, agent.LastRule(typed.Action))
	case s.Refuses(typed):
		return fmt.Sprintf("OpenCode %s refuses a line that it cannot take apart", s.Generation)
	case len(s.Requests(typed)) == 0:
		return "OpenCode checks no rule for this line"
	case isHomeFile && !slices.Equal(s.Requests(typed), s.Requests(inFull)):
		const note = "OpenCode %s takes this ~ for a folder's name. By its full path, the file in the home folder %s"
		return fmt.Sprintf(note, s.Generation, s.EffectOf(agent, inFull).Outcome())
	default:
		return ""
	}
}

func (p presenter) decide(agent *opencode.Agent, request policy.Request) Answer {
	decision := agent.Access.Decide(request)
	decider := p.setup.Decider(agent, decision)
	answer := Answer{
		Request:    opencode.Showable(request),
		Effect:     decision.Effect,
		Rule:       p.rule(decider),
		Overridden: []*Rule{},
		Unknown:    []*Rule{},
	}
	for i, rule := range agent.Rules {
		couldWin := decision.Gate == policy.Approved || decision.Gate == policy.NoGate && i >= decision.Index
		switch {
		case rule.Unknown && couldWin && rule.Reach().Contains(request):
			answer.Unknown = append(answer.Unknown, p.rule(rule))
		case rule != decider && rule.Contains(request):
			answer.Overridden = append(answer.Overridden, p.rule(rule))
		}
	}
	return answer
}
