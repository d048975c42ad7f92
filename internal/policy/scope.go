package policy

import "strings"

// Scope is a set of requests, given by patterns.
type Scope struct {
	// Action is nil in a joint scope, where Resource matches "ACTION:RESOURCE".
	Action   *Pattern
	Resource *Pattern
}

// Everything holds every request.
var Everything = NewScope("*", "*")

// NewScope returns the requests whose action and resource match the patterns.
func NewScope(action, resource string) *Scope {
	// One allocation holds all three.
	parts := new(struct {
		scope            Scope
		action, resource Pattern
	})
	parts.action.read(action)
	parts.resource.read(resource)
	parts.scope = Scope{Action: &parts.action, Resource: &parts.resource}
	return &parts.scope
}

// NewJointScope returns the requests for which "ACTION:RESOURCE" matches the
// pattern, as in a tool.use policy.
func NewJointScope(pattern string) *Scope { return &Scope{Resource: Compile(pattern)} }

// IgnoringCase returns the scope as Windows reads it. Proofs are exact only among scopes of one kind.
func (s *Scope) IgnoringCase() *Scope {
	if s.isJoint() {
		return &Scope{Resource: s.Resource.ignoringCase()}
	}
	return &Scope{Action: s.Action.ignoringCase(), Resource: s.Resource.ignoringCase()}
}

func (s *Scope) isJoint() bool { return s.Action == nil }

// Contains reports whether the request is in the scope.
func (s *Scope) Contains(r Request) bool { return s.contains(r.normalized(), nil) }

// Sample returns a request that is likely to be in the scope. It is certain to
// be, unless the scope is joint. It is for decisions; Example is for people.
func (s *Scope) Sample() Request {
	if s.isJoint() {
		action, resource, _ := strings.Cut(s.Resource.Sample(), ":")
		return Request{Action: action, Resource: resource}
	}
	return Request{Action: s.Action.Sample(), Resource: s.Resource.Sample()}
}

// Key identifies a scope: two with the same key hold the same requests.
type Key struct {
	action, resource string
	joint            bool
}

// Key returns the scope's key.
func (s *Scope) Key() Key {
	if s.isJoint() {
		return Key{resource: s.Resource.text, joint: true}
	}
	return Key{action: s.Action.text, resource: s.Resource.text}
}

// MayOverlap is a quick test: false means that no request is in both scopes.
func (s *Scope) MayOverlap(other *Scope) bool {
	if s.isJoint() || other.isJoint() {
		return true
	}
	return s.Action.mayOverlap(other.Action) && s.Resource.mayOverlap(other.Resource)
}

// asRequest reads the patterns of a scope that is not joint as a normalized request, which is in the scope.
func (s *Scope) asRequest() Request { return Request{Action: s.Action.text, Resource: s.Resource.text} }

// mayCover is a quick test: false means that some request of the other is not in the scope.
func (s *Scope) mayCover(other *Scope) bool {
	return other.isJoint() || s.contains(other.asRequest(), nil)
}

// plainlyCovers is a quick test: true means that all of the other's requests are in the scope.
func (s *Scope) plainlyCovers(other *Scope) bool {
	if s.isJoint() || other.isJoint() {
		return false
	}
	return s.Action.plainlyCovers(other.Action) && s.Resource.plainlyCovers(other.Resource)
}

// contains is Contains at the meter's cost. Once that has run out, the answer is no.
func (s *Scope) contains(normalized Request, m *meter) bool {
	if s.isJoint() {
		return s.Resource.matchWithin(normalized.joint(), m)
	}
	return s.Action.matchWithin(normalized.Action, m) && s.Resource.matchWithin(normalized.Resource, m)
}

func (r Request) normalized() Request {
	return Request{Action: normalize(r.Action), Resource: normalize(r.Resource)}
}

// joint is the text that a joint scope matches.
func (r Request) joint() string { return r.Action + ":" + r.Resource }
