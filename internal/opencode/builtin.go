package opencode

import (
	"path/filepath"
	"strings"
	"sync"

	"ocvet/internal/policy"
)

// builtIn reads rules written as "EFFECT ACTION RESOURCE".
func builtIn(lines ...string) []*Rule {
	rules := make([]*Rule, len(lines))
	for i, line := range lines {
		parts := strings.SplitN(line, " ", 3)
		rules[i] = builtInRule(policy.Effect(parts[0]), parts[1], parts[2])
	}
	return rules
}

func builtInRule(effect policy.Effect, action, resource string) *Rule {
	return &Rule{
		Rule:     policy.Rule{Scope: policy.NewScope(action, resource), Effect: effect},
		Action:   action,
		Resource: resource,
	}
}

// allowPath is the built-in rule that allows an action on a path, given in parts.
func allowPath(action string, parts ...string) *Rule {
	rule := builtInRule(policy.Allow, action, filepath.ToSlash(filepath.Join(parts...)))
	rule.Resource = Shown(rule.Resource)
	return rule
}

// EnvRules returns the built-in rules that ask before a .env file is read.
func EnvRules() []*Rule {
	return builtIn("ask read *.env", "ask read *.env.*", "allow read *.env.example")
}

// denyAll is shared, so that the agents which have nothing else share a list.
var denyAll = sync.OnceValue(func() []*Rule { return builtIn("deny * *") })

func primaryAgent(id string, rules []*Rule) *Agent {
	return &Agent{ID: id, Mode: Primary, BuiltIn: true, Rules: rules}
}

func subagent(id string, rules []*Rule) *Agent {
	return &Agent{ID: id, Mode: Subagent, BuiltIn: true, Rules: rules}
}

// choreAgent is an agent that OpenCode runs for itself.
func choreAgent(id string, rules []*Rule) *Agent {
	return &Agent{ID: id, Mode: Primary, BuiltIn: true, Hidden: true, Rules: rules}
}
