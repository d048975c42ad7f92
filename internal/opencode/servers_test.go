package opencode_test

import (
	"maps"
	"testing"

	"ocvet/internal/opencode"
)

func TestOnlyV1SwitchesAServerByName(t *testing.T) {
	files := map[string]string{
		globalConfig: `{ "mcp": {
			"docs": { "type": "local", "command": ["docs"] },
			"broken": { "type": "local" },
			"servers": { "web": { "type": "remote", "url": "https://example.com", "disabled": true } }
		} }`,
		"project/opencode.json": `{ "mcp": { "docs": { "enabled": false }, "nowhere": { "enabled": true } } }`,
	}
	for generation, want := range map[*opencode.Generation]map[string]bool{
		opencode.V1: {"docs": true, "web": true},
		opencode.V2: {"docs": false, "web": true},
	} {
		off := map[string]bool{}
		for _, server := range load(t, generation, files).MCPServers() {
			off[server.Name] = server.Off
		}
		if !maps.Equal(off, want) {
			t.Errorf("%s: the servers that are off are %v, want %v", generation, off, want)
		}
	}
}
