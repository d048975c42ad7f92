package ruleedit

import (
	"slices"

	"ocvet/fixes"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// site is a section of one file, in a draft.
type site struct {
	draft *fixes.Draft
	// path is the file's real path, which stays the same from one draft to the next.
	path string
	// agent is the name that the agent is declared under, or "" for the top level.
	agent string
}

// in returns the same section in another draft.
func (s site) in(draft *fixes.Draft) site {
	s.draft = draft
	return s
}

func (s site) setup() *opencode.Setup { return s.draft.Setups[0] }

func (s site) layer() *opencode.Layer {
	layers := s.setup().Layers
	return layers[slices.IndexFunc(layers, func(l *opencode.Layer) bool { return l.Doc.File.Real == s.path })]
}

func (s site) section() edit.Section {
	return edit.Section{Layer: s.layer(), Agent: s.agent}.In(s.setup())
}

// subject returns the agent that the section's rules are written for.
func (s site) subject() *opencode.Agent {
	if s.agent == "" {
		return s.setup().Ordinary()
	}
	return s.setup().Declared(s.agent)
}

// reach returns the subject's rules that a rule of the section can come after:
// its own, those of earlier files, and for an agent all the top-level ones.
func (s site) reach() []*opencode.Rule {
	layers := s.setup().Layers
	later := layers[slices.Index(layers, s.layer())+1:]
	rules := s.subject().Rules
	lastOpening := slices.IndexFunc(rules, func(r *opencode.Rule) bool { return r.Form != opencode.BuiltIn })
	var within []*opencode.Rule
	for i, r := range rules {
		closes := r.Form == opencode.BuiltIn && (lastOpening >= 0 && i > lastOpening || s.isClosing(r))
		if !closes && (r.Agent != s.agent || !slices.Contains(later, r.Layer)) {
			within = append(within, r)
		}
	}
	return within
}

func (s site) isClosing(r *opencode.Rule) bool {
	return slices.Contains(s.setup().Generation.Closing, r)
}

// with returns the site once edits are made that may change only requests of the scope.
func (s site) with(scope *policy.Scope, edits []source.Edit) (site, error) {
	draft, err := s.draft.Request(fixes.Asked{Scopes: []*policy.Scope{scope}}, edits)
	return s.in(draft), err
}

// append writes rules at the end of the section, one action at a time.
func (s site) append(scope *policy.Scope, specs []edit.Spec) (site, error) {
	for len(specs) > 0 {
		count := slices.IndexFunc(specs, func(spec edit.Spec) bool { return spec.Action != specs[0].Action })
		if count < 0 {
			count = len(specs)
		}
		next, err := s.with(scope, s.section().AddAfterAll(specs[:count]...))
		if err != nil {
			return s, err
		}
		s = next
		specs = specs[count:]
	}
	return s, nil
}
