package analyzers

import (
	"fmt"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/registry"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "stripped-marker", Level: finding.Warning,
		Summary: "A rule that the sidecar records, but whose marker comment is gone.",
		Doc: "`disable` ends its rule with `// skill_management`. Without that comment only the sidecar shows " +
			"that `enable` may remove the rule. `--fix` restores it.\n\n" +
			"In a `.json` file it is a note and is not fixed, since a formatter would strip it again.",
	},
	Bad:      rules("deny skill pdf").withSkill("pdf").withRecord("pdf"),
	Good:     rules("deny skill pdf // skill_management").withSkill("pdf").withRecord("pdf"),
	YieldsTo: []string{"id-mismatch"},
	Run:      findStrippedMarkers,
})

func findStrippedMarkers(p *Pass) {
	for _, r := range p.written {
		// With several, it is not known which of them the record is about.
		if edit.OriginOf(p.Setup, r) != edit.BySidecar || len(p.blockers[r.ResourceNode.Text]) > 1 {
			continue
		}
		reportStrippedMarker(p, r)
	}
}

func reportStrippedMarker(p *Pass, r *opencode.Rule) {
	f := finding.Finding{
		Message: fmt.Sprintf("the sidecar records %s, but its marker comment is gone, "+
			"so enable can remove it only while the record lasts", r),
		Advice:  "end the line with // " + registry.Marker,
		Related: finding.Link(edit.RecordOf(p.Setup, r).Node.Get("id").Extent(), "its record"),
	}
	if strings.HasSuffix(r.Layer.Entry.Name, ".json") {
		f.Level = finding.Note
		f.Advice = "rename the file to opencode.jsonc, where formatters keep comments"
	} else {
		f.Fix = &finding.Fix{Title: "restore the marker", Edits: edit.Mark(r), Ground: finding.Neutral, Safe: true}
	}
	p.ReportRule(r, f)
}
