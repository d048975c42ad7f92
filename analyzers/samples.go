package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
)

// This file keeps the findings about fixtures, examples and old copies from failing a run.

// matterAnywhere are the rules about what does harm in any file, and about what the settings demand of every setup.
var matterAnywhere = []string{"assertion-failed", "exposed-secret", "not-checked", "unapproved-entry"}

// inCheckingOrder puts samples last and small setups first, as a shared file is judged with the first that has it.
func inCheckingOrder(setups []*opencode.Setup) []*opencode.Setup {
	return slices.SortedStableFunc(slices.Values(setups), func(a, b *opencode.Setup) int {
		return cmp.Or(strings.Compare(a.SearchPath.Sample, b.SearchPath.Sample), len(a.Layers)-len(b.Layers))
	})
}

// quieten makes a note of a mistake in a sample, and switches its notes off.
// It has no fix either, since a fixture may be broken on purpose.
func quieten(f *finding.Finding, sample string) {
	switch {
	case slices.Contains(matterAnywhere, f.Rule):
	case f.Level <= finding.Note:
		f.Level = finding.Off
	default:
		f.Level = finding.Note
		f.Advice = fmt.Sprintf("%q seems to hold samples, so name this setup's folder to check it in full", sample)
		f.Sample = sample
		f.Fix = nil
		f.Root = nil
		f.Habit = "sample"
	}
}
