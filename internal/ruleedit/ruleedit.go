// Package ruleedit holds allow, ask, deny and unset. It puts a rule where people
// expect it to act: it beats broader rules, narrower ones still beat it, and of
// two that partly overlap the stricter wins.
package ruleedit

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/fixes"
	"ocvet/internal/envelope"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// The codes of a failure, beside those that all edits share.
const (
	invalidRule   = "invalid_rule"
	agentNotFound = "agent_not_found"
	ruleNotFound  = "rule_not_found"
)

// Request is a rule to put in force or, with no effect, to take out.
type Request struct {
	Effect policy.Effect
	// Action is named as either generation does. Agent is "" for the top level.
	Action, Pattern, Agent string
}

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
	return nil
}

func (r Request) String() string {
	return fmt.Sprintf("%s %s %q", r.command(), r.Action, opencode.Shown(r.Pattern))
}

// command returns the name of the command that makes the request.
func (r Request) command() string {
	if r.Effect == policy.Unknown {
		return "unset"
	}
	return string(r.Effect)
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
	// With nothing else to tell the generation, V1's name for an action shows which one runs.
	at.keyed = s.Guessed && s.Dialects.V2.Key == "" && action != request.Action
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

// faultIn says why a rule is not worth writing, or returns "".
func faultIn(s *opencode.Setup, spec edit.Spec) string {
	g := s.Generation
	belowRoot, isFullPath := opencode.BelowRoot(spec.Resource, s.SearchPath.Home)
	switch text := spec.Action + " " + spec.Resource; {
	case spec.Action == "" || spec.Resource == "":
		return `a rule needs an action and a pattern; use "*" for all`
	case strings.ContainsAny(spec.Action, " :"):
		return fmt.Sprintf("%q is no action; give one first, as in %s %q", spec.Action, g.Shell, opencode.Shown(spec.Action))
	case source.ReplacePlaceholders(text, "") != text:
		return "what a placeholder holds cannot be proven; write this rule by hand"
	case g.RelativePaths && isFullPath && opencode.IsFileAction(spec.Action):
		return fmt.Sprintf("OpenCode %s sees only relative paths, so this would match nothing; use %q and %q",
			g, "*/"+belowRoot, belowRoot)
	case slices.Contains(opencode.UseActions, spec.Action):
		return fmt.Sprintf("%s is decided by policies, which ocvet never edits; write one by hand", spec.Action)
	case slices.Contains(g.Actions, spec.Action) || slices.Contains(s.Tools, spec.Action):
		return ""
	case !strings.ContainsAny(spec.Action, "*?") && g.Meant(spec.Action) != "":
		return fmt.Sprintf("OpenCode %s has no action %q; try %q", g, spec.Action, g.Meant(spec.Action))
	default:
		return ""
	}
}

func (e *editor) unset(request Request, n newRule) error {
	s := e.draft.Setups[0]
	agent, err := e.target.agentName(s, request.Agent)
	if err != nil {
		return err
	}
	sites := e.target.sitesOf(e.draft, agent, n)
	if len(sites) == 0 {
		// A rule for an action that no request has is named as it is written.
		n.Action = request.Action
		n.scope = s.Scope(request.Action, request.Pattern)
		sites = e.target.sitesOf(e.draft, agent, n)
	}
	if len(sites) == 0 {
		return e.notFound(request)
	}
	for _, at := range sites {
		at = at.in(e.draft)
		removed := n
		removed.Effect = at.written(n).Effect
		next, err := at.unset(n)
		if err != nil {
			return err
		}
		e.draft = next.draft
		e.done = append(e.done, done{newRule: removed, site: at, outcome: Removed})
	}
	if agent != "" {
		return nil
	}
	return e.unsetInAgents(n, e.done[len(e.done)-1].Effect)
}

// notFound says where the rule is, if it is somewhere that the request did not mean.
func (e *editor) notFound(request Request) error {
	s := e.draft.Setups[0]
	for _, layer := range e.target.layers(s) {
		if !layer.Parsed() {
			return envelope.Unparsable(s, layer)
		}
	}
	key := s.Scope(s.Generation.Action(request.Action), request.Pattern).Key()
	advice := "ocvet audit lists the rules"
	for _, layer := range s.Layers {
		for _, r := range layer.Rules {
			if r.Key() == key {
				advice = fmt.Sprintf("there is one at %s, %s", placeOf(s, r), flagsFor(s, r))
			}
		}
	}
	where := "the global folder"
	if e.target.project {
		where = "the project"
	}
	const form = "%s has no such rule for %s %q; %s"
	message := fmt.Sprintf(form, where, request.Action, opencode.Shown(request.Pattern), advice)
	return &envelope.Failure{Code: ruleNotFound, Message: message}
}

// flagsFor says how a command reaches a rule.
func flagsFor(s *opencode.Setup, r *opencode.Rule) string {
	var flags []string
	switch {
	case edit.IsException(r):
		return "which goes with the rule that it is an exception to"
	case InProject(s, r.Layer):
		flags = append(flags, "--project")
	case r.Layer.Folder != s.ConfigDir.Path:
		return "which ocvet does not edit"
	}
	if r.Agent != "" {
		flags = append(flags, "--agent "+r.Agent)
	}
	if flags == nil {
		return "so leave out --project and --agent"
	}
	return "so give just " + strings.Join(flags, " ")
}
