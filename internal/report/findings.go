package report

import (
	"cmp"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/secrets"
)

func worstFirst(findings []*finding.Finding) []*finding.Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b *finding.Finding) int {
		return cmp.Compare(b.Level, a.Level)
	})
}

func shownOf(findings []*finding.Finding, notes bool) []*finding.Finding {
	if notes {
		return findings
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f *finding.Finding) bool { return f.Level == finding.Note })
}

// message is a finding's text, which can quote a key or a path, with no secret in it.
func message(f *finding.Finding) string { return secrets.Mask(f.Text()) }
