// Package ruleedit holds allow, ask, deny and unset. It puts a rule where people
// expect it to act: it beats broader rules, narrower ones still beat it, and of
// two that partly overlap the stricter wins.
package ruleedit

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"ocvet/fixes"
	"ocvet/internal/envelope"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
)

// The codes of a failure, beside those that all edits share.
const (
	invalidRule   = "invalid_rule"
	agentNotFound = "agent_not_found"
	ruleNotFound  = "rule_not_found"
)

// Options say where rules go, and whether they are written.
type Options struct {
	// Project picks the project's files. So does a setup that has no global folder.
	Project bool
	DryRun  bool
}

// Set carries out the requests in their order, and writes all of them or none.
func Set(setup *opencode.Setup, requests []Request, options Options, writer *fixes.Writer) *Result {
	var result *Result
	receipt, err := writer.Commit(fixes.Job{
		Setups: []*opencode.Setup{setup},
		Plan: func(setups []*opencode.Setup) *fixes.Draft {
			result = newResult(setups[0], requests, options)
			e := newEditor(setups[0], options)
			if failure := e.doAll(requests); failure != nil {
				result.Fail(failure.Code, failure.Message)
				return nil
			}
			result.describe(setups[0], e)
			if options.DryRun {
				return nil
			}
			return e.draft
		},
	})
	result.finish(receipt, err)
	return result
}

// Try returns the setup as Set would leave it, or its refusal. It writes nothing.
func Try(setup *opencode.Setup, requests []Request, options Options) (*opencode.Setup, error) {
	e := newEditor(setup, options)
	if failure := e.doAll(requests); failure != nil {
		return nil, failure
	}
	return e.draft.Setups[0], nil
}

// editor carries out requests, one after the other, on a draft.
type editor struct {
	draft  *fixes.Draft
	target target
	prover *policy.Prover
	done   []done
}

// done is a request that was carried out.
type done struct {
	newRule
	// site is where. Its draft may be an earlier one.
	site    site
	outcome Outcome
	// approvals are the saved ones, which a draft does not read again.
	approvals []*opencode.Rule
}

func newEditor(setup *opencode.Setup, options Options) *editor {
	return &editor{
		draft:  fixes.Start(setup),
		target: target{project: options.Project || setup.ConfigDir.Path == ""},
		prover: policy.NewProver(),
	}
}

// doAll stops at the first request that is refused.
func (e *editor) doAll(requests []Request) *envelope.Failure {
	start := e.draft
	for i, request := range requests {
		if slices.Contains(requests[:i], request) {
			continue
		}
		err := e.do(request)
		if failure, ok := errors.AsType[*envelope.Failure](err); ok {
			return failure
		}
		if err != nil {
			message := fmt.Sprintf("%s cannot be done safely: %v; edit the file by hand", request, err)
			return &envelope.Failure{Code: envelope.EditRefused, Message: message}
		}
	}
	if err := start.SparesOtherProjects(e.draft); err != nil {
		message := fmt.Sprintf("nothing was changed: %v; edit the file by hand", err)
		if !e.target.project {
			message += ", or use --project"
		}
		return &envelope.Failure{Code: envelope.EditRefused, Message: message}
	}
	return nil
}

func (e *editor) do(request Request) error {
	s := e.draft.Setups[0]
	action := s.Generation.Action(request.Action)
	n := newRule{
		Spec:   edit.Spec{Action: action, Resource: request.Pattern, Effect: request.Effect},
		scope:  s.Scope(action, request.Pattern),
		prover: e.prover,
		users:  writtenRules(s),
		home:   filepath.ToSlash(s.SearchPath.Home),
	}
	if request.Effect == policy.Unknown {
		return e.unset(request, n)
	}
	// V1 refuses to start on V2's form of the rule, and V2 ignores the form that is safe on V1.
	if s.HasNoSign() && action != request.Action {
		const form = "%q is V1's name, but nothing else tells which OpenCode you run; add --host v1 or --host v2"
		return &envelope.Failure{Code: envelope.EditRefused, Message: fmt.Sprintf(form, request.Action)}
	}
	if problem := faultIn(s, n.Spec); problem != "" {
		return &envelope.Failure{Code: invalidRule, Message: problem}
	}
	agent, err := e.target.agentName(s, request.Agent)
	if err != nil {
		return err
	}
	at, err := e.siteFor(agent, n)
	if err != nil {
		return err
	}
	old := at.written(n)
	at, outcome, err := at.set(n)
	if err != nil {
		return err
	}
	e.draft = at.draft
	e.done = append(e.done, done{newRule: n, site: at, outcome: outcome})
	if agent != "" {
		return nil
	}
	if old != nil && old.Effect != n.Effect {
		err = e.followWithCopies(n, old.Effect)
	}
	e.restrictAgents(n)
	return err
}

func writtenRules(s *opencode.Setup) []*opencode.Rule {
	var rules []*opencode.Rule
	for _, layer := range s.Layers {
		rules = append(rules, layer.Rules...)
	}
	return rules
}

// siteFor returns the target's last section with the very rule, or else its place for new ones.
func (e *editor) siteFor(agent string, n newRule) (site, error) {
	if sites := e.target.sitesOf(e.draft, agent, n); len(sites) > 0 {
		return sites[len(sites)-1], nil
	}
	return e.target.open(e.draft, agent)
}
