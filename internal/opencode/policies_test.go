package opencode_test

import (
	"testing"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

func wantBlocked(t *testing.T, s *opencode.Setup, action string, blocked map[string]bool) {
	t.Helper()
	for resource, want := range blocked {
		request := policy.Request{Action: action, Resource: resource}
		if got := s.Gated(request) != nil; got != want {
			t.Errorf("%s: %s is blocked: %t, want %t", s.Generation, request, got, want)
		}
	}
}

func TestOnlyPoliciesBlockServersAndPlugins(t *testing.T) {
	s := load(t, opencode.V2, map[string]string{
		globalConfig: `{
			"policies": [
				{ "action": "mcp.use", "resource": "web-*", "effect": "deny" },
				{ "action": "mcp.use", "resource": "web-docs", "effect": "allow" },
				{ "action": "integration.use", "resource": "plugin:bell", "effect": "deny" },
				{ "action": "tool.use", "resource": "*", "effect": "deny" }
			],
			"permissions": [{ "action": "mcp.use", "resource": "*", "effect": "deny" }]
		}`,
		"project/opencode.json": `{ "policies": [{ "action": "mcp.use", "resource": "*", "effect": "allow" }] }`,
	})
	wantBlocked(t, s, opencode.UseServer, map[string]bool{"web-search": true, "web-docs": false, "files": false})
	wantBlocked(t, s, opencode.UsePlugin, map[string]bool{"bell": true, "web-search": false})
}

func TestProviderListsArePolicies(t *testing.T) {
	files := map[string]string{
		globalConfig:            `{ "enabled_providers": ["a", "b"], "disabled_providers": ["b"] }`,
		"project/opencode.json": `{ "enabled_providers": ["b", "c"] }`,
	}
	// On V1 the project's list replaces the global one. On V2 the global file has the last word.
	wantBlocked(t, load(t, opencode.V1, files), opencode.UseProvider, map[string]bool{"a": true, "b": true, "c": false})
	wantBlocked(t, load(t, opencode.V2, files), opencode.UseProvider, map[string]bool{"a": false, "b": true, "c": true})
}
