package hosttest

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// In these cases everything asks, so the prompts are all the requests that a call makes.
func TestRecordedRequests(t *testing.T) {
	for _, name := range []string{"requests", "shell-lines"} {
		Each(t, "../../testdata/cases/plays/"+name+"-*.json", func(t *testing.T, _ string, c *Case) {
			m := c.LayOut(t)
			setup := m.Load(t, opencode.Named(c.Host))
			for i, play := range c.Plays {
				compareRequests(t, setup, m, play.Call, c.Says.Plays[i])
			}
		})
	}
}

// compareRequests checks the model's requests for a call against the prompts that it brought.
func compareRequests(t *testing.T, setup *opencode.Setup, m Machine, call Call, played Played) {
	t.Helper()
	var got, want []string
	for _, request := range requestsOf(setup, m, call) {
		got = append(got, request.Action+" "+m.Mark(request.Resource))
	}
	for _, prompt := range played.Asked {
		for _, resource := range prompt.Resources {
			want = append(want, prompt.Action+" "+resource)
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, slices.Compact(want)) {
		t.Errorf("%s %q:\nmodel %q\nhost  %q", call.Tool, call.Parameters, got, want)
	}
	line := policy.Request{Action: call.Tool, Resource: call.Text("command")}
	refused := strings.Contains(played.Result, "Portable shell scanner")
	if setup.Refuses(line) != refused {
		t.Errorf("%s: the host gave %q, but the model says refused=%t", line, played.Result, !refused)
	}
}

// requestsOf returns what the model says that a call asks.
func requestsOf(setup *opencode.Setup, m Machine, call Call) []policy.Request {
	action := setup.Generation.Action(call.Tool)
	path := m.Fill(cmp.Or(call.Text("filePath"), call.Text("path"), call.Text("workdir")))
	if opencode.IsFileAction(action) {
		return setup.Requests(policy.Request{Action: action, Resource: path})
	}
	typed := policy.Request{Action: action, Resource: m.Fill(call.Text("command") + call.Text("pattern"))}
	return append(setup.Requests(typed), setup.OutsideRequests(path)...)
}

func TestRecordedEffects(t *testing.T) {
	for _, name := range []string{"ways-around", "offered", "policy-keeps-tool"} {
		Each(t, "../../testdata/cases/plays/"+name+"-*.json", func(t *testing.T, _ string, c *Case) {
			m := c.LayOut(t)
			setup := m.Load(t, opencode.Named(c.Host))
			for i, play := range c.Plays {
				typed := policy.Request{
					Action: setup.Generation.Action(play.Tool),
					Resource: m.Fill(cmp.Or(play.Text("command"), play.Text("pattern"), play.Text("filePath"),
						play.Text("path"), play.Text("agent"), play.Text("subagent_type"))),
				}
				got, want := setup.EffectOf(setup.Agent(play.Agent), typed), c.Says.Plays[i].effect()
				if got != want {
					t.Errorf("%s %s: model %s, host %s", play.Agent, typed, got, want)
				}
			}
		})
	}
}

// notOffered is the result of a call whose tool the agent was not given.
const notOffered = "tool not offered"

// effect says how OpenCode decided a play.
func (p Played) effect() policy.Effect {
	refusals := []string{
		notOffered, "prevents you from using", "permission.rejected", "Subagent denied", "outside the Plan directory",
	}
	switch {
	case len(p.Asked) > 0:
		return policy.Ask
	case slices.ContainsFunc(refusals, func(refusal string) bool { return strings.Contains(p.Result, refusal) }):
		return policy.Deny
	default:
		return policy.Allow
	}
}
