package analyzers_test

import (
	"testing"

	"ocvet/internal/finding"
)

func TestV1LoadsAListedModuleWhosePathStartsWithADot(t *testing.T) {
	for listed, want := range map[string]int{".opencode/plugin/bell.mjs": 0, ".opencode/plugin/other.mjs": 1} {
		merged, _ := checkFiles(t, map[string]string{
			"opencode.json":             `{ "permission": {}, "plugin": ["` + listed + `"] }`,
			".opencode/plugin/bell.mjs": "export const Bell = async () => ({})",
		})
		if got := finding.Count(merged, finding.Warning); got != want {
			t.Errorf("with %s listed: got %d warnings, want %d", listed, got, want)
		}
	}
}
