package migrate

import (
	"cmp"
	"slices"

	"ocvet/internal/access"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
)

// remark is a difference or a note, at its place in the files that were read.
type remark struct {
	kind            Kind
	subject         string
	at              source.Span
	agents          []string
	request         policy.Request
	before, after   policy.Effect
	message, advice string
	// carried is set if the rewriting puts an end to it.
	carried bool
	// breaksProof is set if files must not be written that have it.
	breaksProof bool
}

func settingRequest(path string) policy.Request {
	return policy.Request{Action: "setting", Resource: path}
}

func agentRequest(id string) policy.Request {
	return policy.Request{Action: opencode.V2.Subagent, Resource: id}
}

// joined makes one of the remarks that differ only in their agents. placeOf says which spans are one place.
func joined[Place comparable](remarks []remark, placeOf func(source.Span) Place) []remark {
	type identity struct {
		place         Place
		message       string
		request       policy.Request
		before, after policy.Effect
	}
	var kept []remark
	known := map[identity]int{}
	for _, r := range remarks {
		id := identity{place: placeOf(r.at), message: r.message, request: r.request, before: r.before, after: r.after}
		at, seen := known[id]
		if !seen {
			known[id] = len(kept)
			kept = append(kept, r)
			continue
		}
		kept[at].agents = append(kept[at].agents, r.agents...)
		kept[at].breaksProof = kept[at].breaksProof || r.breaksProof
	}
	return kept
}

// differencesOf returns remarks as differences, losses first.
func differencesOf(remarks []remark, placeOf func(source.Span) access.Place) []Difference {
	differences := []Difference{}
	for _, r := range joined(remarks, func(at source.Span) string { return placeOf(at).String() }) {
		agents := slices.Compact(slices.Sorted(slices.Values(r.agents)))
		differences = append(differences, Difference{
			Kind: r.kind, Subject: r.subject, Place: placeOf(r.at), Agents: append([]string{}, agents...),
			Request: r.request, Before: r.before, After: r.after, Message: secrets.Mask(r.message), Advice: r.advice,
		})
	}
	slices.SortStableFunc(differences, func(a, b Difference) int {
		return cmp.Or(slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind), a.Compare(b.Place))
	})
	return differences
}
