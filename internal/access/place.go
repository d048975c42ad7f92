// Package access answers questions about what agents may do: for one request,
// for all of them, and across a change.
package access

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"ocvet/analyzers"
	"ocvet/internal/opencode"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
	"ocvet/internal/words"
)

// Place is a file and a line. Both are null for something built in.
type Place struct {
	File *string `json:"file"`
	Line *int    `json:"line"`
}

// PlaceOf returns where a span starts.
func PlaceOf(s *opencode.Setup, at source.Span) Place {
	if at.File == nil {
		return Place{}
	}
	return Place{new(s.Tree().Shown(at.File.Path)), new(at.Line())}
}

func (p Place) String() string {
	if p.File == nil {
		return "built in"
	}
	return *p.File + ":" + strconv.Itoa(*p.Line)
}

// compare orders places by file and line, with what is built in first.
func (p Place) compare(other Place) int {
	switch {
	case p.File != nil && other.File != nil:
		return cmp.Or(strings.Compare(*p.File, *other.File), *p.Line-*other.Line)
	case p.File != nil:
		return 1
	case other.File != nil:
		return -1
	default:
		return 0
	}
}

// Rule is a rule or a policy, as output shows it.
type Rule struct {
	Action   string `json:"action"`
	Resource string `json:"resource"`
	Effect   string `json:"effect"`
	Place
}

func ruleOf(s *opencode.Setup, r *opencode.Rule) *Rule {
	if r == nil {
		return nil
	}
	return &Rule{r.Action, r.Resource, r.EffectText(), PlaceOf(s, r.At())}
}

func (r *Rule) String() string { return fmt.Sprintf("%s %s %q", r.Effect, r.Action, r.Resource) }

// Host says which generation was modelled, and why.
type Host struct {
	Generation string `json:"generation"`
	Reason     string `json:"reason"`
}

// HostOf returns the generation of a setup.
func HostOf(s *opencode.Setup) Host { return Host{s.Generation.Name, s.Why} }

func (h Host) String() string {
	return fmt.Sprintf("OpenCode %s: %s", strings.ToUpper(h.Generation), h.Reason)
}

// Caveats says what makes a setup's answers other than its files suggest: what
// the host drops with restrictions in it, and what cannot be seen.
func Caveats(s *opencode.Setup) []string {
	caveats := []string{}
	for _, caveat := range analyzers.Caveats(s) {
		caveats = append(caveats, fmt.Sprintf("%s: %s", PlaceOf(s, caveat.At), secrets.Mask(caveat.Text)))
	}
	return caveats
}

// agentNamed returns the agent with the id, or the default one.
func agentNamed(s *opencode.Setup, id string) (*opencode.Agent, error) {
	agent, found := s.Caller(id)
	if found || id == "" {
		return agent, nil
	}
	return nil, fmt.Errorf("there is no agent %q; there are %s", id, words.List(s.AgentIDs()))
}
