package analyzers

import (
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "not-checked", Level: finding.Note,
		Summary: "Something that ocvet could not see or read, so that the run is not called clean.",
		Doc: "It is a note, once per file, for what the repo view cannot know: template data, an `{env:}` value in a rule, a " +
			"link that leads out of the repository. `check --live` on the machine sees these.\n\n" +
			"It is an error for a file that cannot be read or is past a limit.",
	},
	Bad:  rules("{env:PUSH} shell git push *"),
	Good: rules("ask shell git push *"),
	Run:  findUnchecked,
})

func findUnchecked(p *Pass) {
	for _, dir := range p.unreadable {
		p.Report(finding.Finding{At: dir.Start(), Level: finding.Error, Message: "this folder could not be searched", Advice: "make it readable, or exclude it"})
	}
	noted := map[*source.File]bool{}
	for _, drop := range p.Drops {
		switch {
		case drop.Kind == opencode.Unreadable:
			p.Report(finding.Finding{At: drop.At, Level: finding.Error, Message: "this was not checked: " + drop.Cause})
		case drop.Kind == opencode.Unseen && !noted[drop.At.File] && (!drop.Quiet || drop.Agent == ""):
			noted[drop.At.File] = true
			p.Report(finding.Finding{At: drop.At, Message: "this was not checked in full: " + drop.Cause})
		}
	}
}

// LeavesGap reports whether a finding says that something was not checked.
func LeavesGap(f *finding.Finding) bool { return f.Rule == "not-checked" || f.Rule == undecided.ID }
