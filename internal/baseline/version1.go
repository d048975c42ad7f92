package baseline

import (
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/workspace"
)

// A fingerprint of version 1 also hashed the level and, for some rules, the
// wording of the day. Most can be worked out again from today's finding. Only
// an entry that cannot falls back on what it has in the clear.

// hashedWording are the rules whose fingerprints held part of their message.
var hashedWording = []string{
	"assertion-failed", "bad-substitution", "dropped-agent", "dropped-rule", "duplicate-key", "exposed-secret",
	"ignored-key", "invalid-value", "skill-not-loaded", "stray-file", "syntax-error",
}

// renamedActions are those that version 1 hashed under V2's name, when V2 read them.
var renamedActions = []struct{ written, hashed string }{
	{written: "bash", hashed: "shell"},
	{written: "task", hashed: "subagent"},
	{written: "write", hashed: "edit"},
	{written: "patch", hashed: "edit"},
	{written: "apply_patch", hashed: "edit"},
}

// ruleInFile is what an entry says in the clear, apart from its count.
type ruleInFile struct{ rule, file string }

func (b *Baseline) acceptedByVersion1(findings []*finding.Finding, top string) map[*finding.Finding]bool {
	left := map[string]int{}
	spare := map[ruleInFile]int{}
	for _, entry := range b.Findings {
		left[entry.Fingerprint] += entry.Count
		spare[ruleInFile{rule: entry.Rule, file: entry.File}] += entry.Count
	}
	quoter := &finding.Quoter{}
	accepted := map[*finding.Finding]bool{}
	unmatched := map[ruleInFile][]*finding.Finding{}
	for _, f := range findings {
		place := ruleInFile{rule: f.Rule, file: workspace.FromTop(top, f.At.File)}
		candidates := formerFingerprints(f, place.file, quoter)
		at := slices.IndexFunc(candidates, func(fingerprint string) bool { return left[fingerprint] > 0 })
		switch {
		case at >= 0:
			left[candidates[at]]--
			spare[place]--
			accepted[f] = true
		case slices.Contains(hashedWording, f.Rule):
			unmatched[place] = append(unmatched[place], f)
		}
	}
	for place, group := range unmatched {
		for _, f := range withinCount(group, spare[place]) {
			accepted[f] = true
		}
	}
	return accepted
}

// formerFingerprints returns those that version 1 may have given the finding,
// at its level or a worse one.
func formerFingerprints(f *finding.Finding, file string, quoter *finding.Quoter) []string {
	// It took some passwords for plain text.
	plain := finding.Unformatted(f.At.Source())
	evidence := ""
	for _, at := range f.Evidence {
		evidence += finding.Unformatted(at.Source())
	}
	masked := quoter.Essence(f.At)
	texts := []string{masked + quoter.Essence(f.Evidence...), masked, plain + evidence, plain}
	slices.Sort(texts)
	texts = slices.Compact(texts)
	var fingerprints []string
	for _, detail := range formerDetails(f) {
		for _, text := range texts {
			for level := f.Level; level <= finding.Error; level++ {
				fingerprints = append(fingerprints, finding.Digest(f.Rule, level.String(), file, detail, text))
			}
		}
	}
	return fingerprints
}

func formerDetails(f *finding.Finding) []string {
	details := []string{f.Detail, ""}
	for _, action := range renamedActions {
		if agent, found := strings.CutSuffix(f.Detail, " "+action.written); found {
			details = append(details, agent+" "+action.hashed)
		}
	}
	if !slices.Contains(hashedWording, f.Rule) {
		return details
	}
	// The hashed wording was the message, without a closing remark in brackets.
	for i := range f.Message {
		if strings.HasPrefix(f.Message[i:], " (") {
			details = append(details, f.Message[:i])
		}
	}
	return append(details, f.Message)
}

// withinCount returns the findings that a count covers, the worst first. If a
// level has more than the count, nothing says which are new, so all of them show.
func withinCount(findings []*finding.Finding, count int) []*finding.Finding {
	var covered []*finding.Finding
	for level := finding.Error; level >= finding.Note; level-- {
		count -= finding.Count(findings, level)
		for _, f := range findings {
			if f.Level == level && count >= 0 {
				covered = append(covered, f)
			}
		}
	}
	return covered
}
