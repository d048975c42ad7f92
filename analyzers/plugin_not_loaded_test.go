package analyzers_test

import (
	"testing"

	"ocvet/internal/finding"
)

func TestV1LoadsAListedModuleWhosePathStartsWithADot(t *testing.T) {
	// A name that leads nowhere is one warning, and the module that is left unlisted another.
	for listed, want := range map[string]int{".opencode/plugin/bell.mjs": 0, ".opencode/plugin/other.mjs": 2} {
		merged, _ := checkFiles(t, map[string]string{
			"opencode.json":             `{ "permission": {}, "plugin": ["` + listed + `"] }`,
			".opencode/plugin/bell.mjs": "export const Bell = async () => ({})",
		})
		if got := finding.Count(merged, finding.Warning); got != want {
			t.Errorf("with %s listed: got %d warnings, want %d", listed, got, want)
		}
	}
}
