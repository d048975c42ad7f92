package opencode

import (
	"runtime"

	"ocvet/internal/policy"
	"ocvet/internal/workspace"
)

// letterCase says whether patterns tell capitals from small letters.
type letterCase uint8

const (
	caseMatters letterCase = iota
	// caseIgnored is how OpenCode matches on Windows.
	caseIgnored
)

// letterCaseOf takes case to matter in the repo view, where the machine is not known.
func letterCaseOf(tree *workspace.Tree) letterCase {
	if tree.Live() && runtime.GOOS == "windows" {
		return caseIgnored
	}
	return caseMatters
}

func (c letterCase) scope(scope *policy.Scope) *policy.Scope {
	if c == caseIgnored {
		return scope.IgnoringCase()
	}
	return scope
}

// applyToBuiltIns puts copies in place of the built-in rules of a list, since those are shared.
func (c letterCase) applyToBuiltIns(rules []*Rule) {
	for i, rule := range rules {
		if c == caseIgnored && rule.Form == BuiltIn {
			copied := *rule
			copied.Scope = c.scope(rule.Scope)
			rules[i] = &copied
		}
	}
}
