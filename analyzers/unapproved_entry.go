package analyzers

import (
	"fmt"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/inventory"
	"ocvet/internal/policy"
	"ocvet/internal/settings"
	"ocvet/internal/source"
)

var unapprovedEntry = register(&Analyzer{
	Rule: finding.Rule{
		ID:       "unapproved-entry",
		Level:    finding.Error,
		Security: true,
		Summary:  "A server, plugin or other entry of the inventory that the settings or a policy do not admit.",
		Doc: "For each kind that `approve` names, it admits only the entries whose value matches one of its " +
			"patterns. `requirePinned` admits only those that fetch a fixed version. `ocvet audit` lists the " +
			"entries and their values.\n\n" +
			"An entry that is switched off or blocked needs no approval. A file that cannot be seen fails, since " +
			"it could hold anything.",
	},
	Bad:  config(`{ "share": "auto" }`).with(settings.FileName, exampleApproval),
	Good: config(`{ "share": "disabled" }`).with(settings.FileName, exampleApproval),
	Run:  findUnapprovedEntries,
})

const exampleApproval = `{ "approve": { "share": [] } }`

func findUnapprovedEntries(p *Pass) {
	approve := p.settings.Approve
	requirePinned := p.settings.RequirePinned
	if len(approve) == 0 && !requirePinned {
		return
	}
	reportUnseenEntries(p)
	list := inventory.Configured
	if requirePinned || approve[inventory.SkillScript] != nil || approve[inventory.Command] != nil {
		list = inventory.Of
	}
	for _, entry := range list(p.Setup) {
		if entry.State != inventory.On {
			continue
		}
		approval := approve[entry.Kind]
		if approval != nil && !slices.ContainsFunc(approval.Patterns, approves(entry)) {
			p.Report(notApproved(entry, approval.At))
		} else if requirePinned {
			reportIfNotPinned(p, entry)
		}
	}
}

func approves(entry *inventory.Entry) func(pattern string) bool {
	return func(pattern string) bool { return entry.Matches(policy.Compile(pattern)) }
}

func notApproved(entry *inventory.Entry, approvedAt source.Span) finding.Finding {
	message := fmt.Sprintf("%s is not approved: no pattern for %s matches %q", entry, entry.Kind, entry.Value)
	f := aboutEntry(entry, message, `remove it, or have its value added under "approve"`)
	f.Related = finding.Link(approvedAt, "what is approved")
	return f
}

func reportIfNotPinned(p *Pass, entry *inventory.Entry) {
	if download, floats := entry.Floating(); floats {
		message := fmt.Sprintf("%s must be pinned, but takes whatever version of %q is newest", entry, download.Name)
		p.Report(aboutEntry(entry, message, howToPin(download)))
	} else if entry.Unseen {
		message := fmt.Sprintf("%s must be pinned, but what it runs cannot be seen", entry)
		p.Report(aboutEntry(entry, message, "write it out, or check with --live"))
	}
}

// reportUnseenEntries fails what could hold any entry: a config or a folder that cannot be seen.
func reportUnseenEntries(p *Pass) {
	const message = "what this makes OpenCode run cannot be seen, so it is not approved: "
	for _, dir := range p.unreadable {
		advice := "make it readable"
		p.Report(finding.Finding{At: dir.Start(), Message: message + "it cannot be searched", Advice: advice})
	}
	for _, gap := range inventory.Gaps(p.Setup) {
		advice := "write it out, or check with --live"
		p.Report(finding.Finding{At: gap.Place(), Message: message + Cause(gap), Advice: advice})
	}
}

// aboutEntry makes a finding at an entry of the inventory.
func aboutEntry(entry *inventory.Entry, message, advice string) finding.Finding {
	return finding.Finding{
		At:       entry.At,
		Subjects: []source.Span{entry.At},
		Detail:   fmt.Sprintf("%s %q %q", entry.Kind, entry.Name, entry.Value),
		Message:  message,
		Advice:   advice,
	}
}
