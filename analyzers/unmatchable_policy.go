package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/intent"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/words"
)

// This file is the part of unmatchable-pattern for OpenCode's own policies, whose resources have forms of their own.

func checkPolicyPattern(p *Pass, r *opencode.Rule, pattern string) {
	if reading := intent.Unmangle(pattern); reading.Slips != nil {
		reportPolicy(p, r, slipCauses[reading.Slips[0]], reading.Meant...)
	} else if r.Action == "tool.use" && r.Effect == policy.Deny {
		checkToolPolicy(p, r, pattern)
	}
}

func reportPolicy(p *Pass, r *opencode.Rule, cause string, meant ...string) {
	p.ReportRule(r, finding.Finding{
		Message: fmt.Sprintf("%s misses its mark: %s", r, cause),
		Advice:  "write " + words.Quoted(meant),
		Habit:   "policy: " + cause,
	})
}

// checkToolPolicy reports a deny if a request that it was meant for is not denied.
func checkToolPolicy(p *Pass, r *opencode.Rule, pattern string) {
	action, resource, cause := splitToolPolicy(p, pattern)
	if action == "" {
		return
	}
	if action == p.Generation.Shell && isChain(p, resource) {
		p.ReportRule(r, finding.Finding{
			Message: fmt.Sprintf("%s misses its mark: %s", r, chainCause),
			Advice:  nameOneCommand,
		})
		return
	}
	reading := intent.Read(p.contextOf(r, action), resource)
	if reading.Slips != nil {
		cause = cmp.Or(cause, slipCauses[reading.Slips[0]])
	}
	var meant []string
	var missed *finding.Finding
	for _, resource := range reading.Meant {
		scope := p.Scope(reading.Action, p.Generation.Expand(reading.Action, resource, p.SearchPath.Home))
		if startsAtHome(resource) && slices.Contains(opencode.PathActions, action) {
			cause = cmp.Or(cause, "~ and $HOME do not expand in a policy")
			_, rest, _ := strings.Cut(resource, "/")
			resource = "{env:HOME}/" + rest
		}
		meant = append(meant, reading.Action+":"+resource)
		request := p.example(p.ordinary, scope, scope.Sample())
		if effect := p.EffectOf(p.ordinary, request); effect != policy.Deny && missed == nil {
			missed = &finding.Finding{Message: missMessage(r, cause, request, effect), Habit: "policy: " + cause}
			if costsLittle(r, reading, effect) {
				missed.Level = finding.Note
			}
		}
	}
	if cause != "" && missed != nil {
		missed.Advice = "write " + words.Quoted(meant)
		p.ReportRule(r, *missed)
	}
}

// splitToolPolicy returns what ACTION:RESOURCE was meant to name, and the cause if it names
// something else. The action is empty if that cannot be told, as for an MCP server's tools.
func splitToolPolicy(p *Pass, pattern string) (action, resource, cause string) {
	end := strings.IndexAny(pattern+":", ": ")
	written, rest := pattern[:end], pattern[end:]
	resource, hasColon := strings.CutPrefix(rest, ":")
	action = p.Generation.Meant(written)
	const form = "the resource of this policy is ACTION:RESOURCE"
	switch {
	case strings.ContainsAny(written, "*?"):
		return "", "", ""
	case !hasColon && action != "":
		return action, cmp.Or(strings.TrimSpace(rest), "*"), form
	case !hasColon && rest != "": // no action has a space
		return p.Generation.Shell, pattern, form
	case action != "" && action != written && !isKnownAction(p, policy.Compile(written)):
		return action, resource, fmt.Sprintf("OpenCode %s has no action %q", p.Generation, written)
	case action == written:
		return action, resource, ""
	default:
		return "", "", ""
	}
}

// checkUsePolicies finds a deny that names a provider's models or a server's tools, and not the provider or the server.
func checkUsePolicies(p *Pass) {
	for _, r := range p.UsePolicies() {
		if r.ActionNode == nil || r.Effect != policy.Deny || !r.Plain() || !slices.Contains(p.freshLayers, r.Layer) {
			continue
		}
		provider, _, namesModels := strings.Cut(r.Resource, "/")
		server, namesTools := strings.CutSuffix(r.Resource, "_*")
		switch {
		case r.Action == opencode.UseProvider && namesModels:
			reportPolicy(p, r, "this policy sees only the provider's id", provider)
		case r.Action == opencode.UseServer && namesTools && slices.Contains(p.servers, server):
			if p.Gated(policy.Request{Action: opencode.UseServer, Resource: server}) == nil {
				reportPolicy(p, r, "this policy sees only the server's name", server)
			}
		case r.Action == opencode.UseProvider && r.Scope.Resource.IsLiteral():
			p.checkProviderName(r.ResourceNode, r.Resource, "this policy blocks nothing")
		}
	}
}
