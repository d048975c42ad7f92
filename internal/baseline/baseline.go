// Package baseline records findings that are accepted for now, so that only new
// ones fail a run.
package baseline

import (
	"cmp"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/workspace"
)

const version = 2

// Baseline is the file that --write-baseline writes.
type Baseline struct {
	Version  int     `json:"version"`
	Findings []Entry `json:"findings"`
}

// Entry accepts some findings that look the same.
type Entry struct {
	Rule string `json:"rule"`
	// Level is the worst that is accepted, so a finding that grows worse shows again.
	Level       string `json:"level"`
	File        string `json:"file"`
	Fingerprint string `json:"fingerprint"`
	Count       int    `json:"count"`
}

// Of returns the baseline that accepts the findings. Paths start from top.
func Of(findings []*finding.Finding, top string) *Baseline {
	quoter := finding.Quoter{}
	counts := map[Entry]int{}
	for _, f := range finding.Unmerged(findings) {
		if !f.Enforced {
			file := workspace.FromTop(top, f.At.File)
			counts[Entry{Rule: f.Rule, Level: f.Level.String(), File: file, Fingerprint: quoter.Fingerprint(f, file)}]++
		}
	}
	entries := make([]Entry, 0, len(counts))
	for entry, count := range counts {
		entry.Count = count
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, compareEntries)
	return &Baseline{Version: version, Findings: entries}
}

// compareEntries uses nothing that moves, so the file stays the same when lines do.
func compareEntries(a, b Entry) int {
	return cmp.Or(
		strings.Compare(a.File, b.File),
		strings.Compare(a.Rule, b.Rule),
		strings.Compare(a.Fingerprint, b.Fingerprint),
		strings.Compare(a.Level, b.Level),
	)
}

// Filter returns the findings that the baseline does not accept. A nil baseline accepts none.
func (b *Baseline) Filter(findings []*finding.Finding, top string) []*finding.Finding {
	if b == nil {
		return findings
	}
	accept := b.accepted
	if b.Version == 1 {
		accept = b.acceptedByVersion1
	}
	accepted := accept(findings, top)
	return slices.DeleteFunc(findings, func(f *finding.Finding) bool { return accepted[f] })
}

func (b *Baseline) accepted(findings []*finding.Finding, top string) map[*finding.Finding]bool {
	type allowance struct {
		fingerprint string
		level       finding.Level
	}
	left := map[allowance]int{}
	for _, entry := range b.Findings {
		left[allowance{fingerprint: entry.Fingerprint, level: finding.ParseLevel(entry.Level)}] += entry.Count
	}
	quoter := finding.Quoter{}
	accepted := map[*finding.Finding]bool{}
	for _, f := range findings {
		fingerprint := quoter.Fingerprint(f, workspace.FromTop(top, f.At.File))
		for level := f.Level; level <= finding.Error && !accepted[f]; level++ {
			if key := (allowance{fingerprint: fingerprint, level: level}); left[key] > 0 {
				left[key]--
				accepted[f] = true
			}
		}
	}
	return accepted
}
