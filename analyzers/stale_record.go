package analyzers

import (
	"fmt"

	"ocvet/internal/finding"
	"ocvet/internal/opencode/edit"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "stale-record", Level: finding.Note,
		Summary: "A sidecar record whose rule is gone.",
		Doc: "A record counts as stale only if the file that it names was found beside the sidecar, and parsed. `--fix` " +
			"drops it.",
	},
	Bad:  rules("ask webfetch *").withRecord("pdf"),
	Good: rules("ask webfetch *"),
	Run:  findStaleRecords,
})

func findStaleRecords(p *Pass) {
	for _, record := range edit.StaleRecords(p.Setup) {
		p.Report(finding.Finding{
			At:     record.Node.Get("id").Extent(),
			Advice: "remove the record",
			Message: fmt.Sprintf("the sidecar records a rule for %q that is no longer in %s",
				record.ID, record.FileName),
			Fix: &finding.Fix{
				Title:  "remove the record",
				Edits:  p.Sidecar.Drop(record),
				Ground: finding.Neutral,
				Safe:   true,
			},
		})
	}
}
