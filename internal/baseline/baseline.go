// Package baseline records findings that are accepted for now, so that only new
// ones fail a run.
package baseline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

const (
	version    = 1
	largestMiB = 32
)

// Baseline is the file that --write-baseline writes.
type Baseline struct {
	Version  int     `json:"version"`
	Findings []Entry `json:"findings"`
}

// Entry accepts some findings that look the same.
type Entry struct {
	Rule        string `json:"rule"`
	File        string `json:"file"`
	Fingerprint string `json:"fingerprint"`
	Count       int    `json:"count"`
}

// Read reads a baseline file.
func Read(path string) (*Baseline, error) {
	file, err := workspace.ReadNamed(path, largestMiB)
	if err != nil {
		return nil, fmt.Errorf("the baseline %w", err)
	}
	b := &Baseline{}
	if json.Unmarshal([]byte(strings.TrimPrefix(file.Text, source.BOM)), b) != nil || b.Version != version {
		return nil, fmt.Errorf("%s is not a baseline of version %d; make one with --write-baseline", path, version)
	}
	return b, nil
}

// Of returns the baseline that accepts the findings. Paths start from top.
func Of(findings []*finding.Finding, top string) *Baseline {
	b, quoter, places := &Baseline{version, []Entry{}}, finding.Quoter{}, map[string]int{}
	for _, f := range findings {
		if f.Enforced {
			continue
		}
		file := workspace.FromTop(top, f.At.File)
		fingerprint := quoter.Fingerprint(f, file)
		if _, seen := places[fingerprint]; !seen {
			places[fingerprint] = len(b.Findings)
			b.Findings = append(b.Findings, Entry{f.Rule, file, fingerprint, 0})
		}
		b.Findings[places[fingerprint]].Count++
	}
	// Sorted by nothing that moves, the file stays the same when lines do.
	slices.SortFunc(b.Findings, func(x, y Entry) int {
		return cmp.Or(strings.Compare(x.File, y.File), strings.Compare(x.Rule, y.Rule), strings.Compare(x.Fingerprint, y.Fingerprint))
	})
	return b
}

// Filter returns the findings that the baseline does not accept. A nil baseline accepts none.
func (b *Baseline) Filter(findings []*finding.Finding, top string) []*finding.Finding {
	if b == nil {
		return findings
	}
	left, quoter := map[string]int{}, finding.Quoter{}
	for _, entry := range b.Findings {
		left[entry.Fingerprint] += entry.Count
	}
	return slices.DeleteFunc(findings, func(f *finding.Finding) bool {
		fingerprint := quoter.Fingerprint(f, workspace.FromTop(top, f.At.File))
		left[fingerprint]--
		return left[fingerprint] >= 0
	})
}
