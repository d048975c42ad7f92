package opencode

import (
	"slices"
	"strings"

	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// Reach returns all the requests that a rule could match, whatever its
// placeholders hold.
func (r *Rule) Reach() *policy.Scope {
	if !r.Unknown {
		return r.Scope
	}
	reach := *r.Scope
	if r.ActionNode != nil && r.ActionNode.Unknown && r.ActionNode.Substituted {
		reach.Action = policy.Everything.Action
	}
	if r.ResourceNode != nil && r.ResourceNode.Unknown && r.ResourceNode.Substituted {
		// A placeholder can end in " *", or start a path that is then cleaned,
		// so only the text before it is sure, and only outside paths.
		known, _, _ := strings.Cut(source.ReplacePlaceholders(r.ResourceNode.Written(), "\x00"), "\x00")
		if slices.ContainsFunc(PathActions, reach.Action.Match) && strings.ContainsAny(known, "~$") {
			known = ""
		}
		reach.Resource = policy.Compile(strings.TrimRight(known, " *") + "*")
	}
	return &reach
}

// Effects returns the effects that a rule could have.
func (r *Rule) Effects() []policy.Effect {
	if r.Effect == policy.Unknown {
		return policy.Effects
	}
	return []policy.Effect{r.Effect}
}

// Showable returns a request as output may show it. Where one of the rules that
// it came from has a placeholder, that rule's text stands for the value.
func Showable(request policy.Request, from ...*Rule) policy.Request {
	request.Resource = Shown(request.Resource)
	for _, r := range from {
		if r != nil && r.ActionNode != nil && r.ActionNode.Substituted {
			request.Action = r.Action
		}
		if r != nil && r.ResourceNode != nil && r.ResourceNode.Substituted {
			request.Resource = r.Resource
		}
	}
	return request
}
