package ruleedit

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/envelope"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/spelling"
)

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
	if near := e.nearPattern(request); near != "" {
		advice = fmt.Sprintf("did you mean %q?", opencode.Shown(near))
	}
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

// nearPattern returns the pattern of a rule for the same action that differs by a slip or by its wildcards, or "".
func (e *editor) nearPattern(request Request) string {
	s := e.draft.Setups[0]
	var patterns []string
	for _, r := range writtenRules(s) {
		if r.Plain() && r.Action == s.Generation.Action(request.Action) {
			patterns = append(patterns, r.Resource)
		}
	}
	hasSameWords := func(pattern string) bool { return strings.Trim(pattern, "* ") == strings.Trim(request.Pattern, "* ") }
	if at := slices.IndexFunc(patterns, hasSameWords); at >= 0 {
		return patterns[at]
	}
	return spelling.Closest(request.Pattern, patterns)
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
