package ruleedit

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/analyzers"
	"ocvet/fixes"
	"ocvet/internal/access"
	"ocvet/internal/envelope"
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
	"ocvet/internal/secrets"
	"ocvet/internal/session"
	"ocvet/internal/settings"
)

// Result is the answer of allow, ask, deny and unset.
type Result struct {
	envelope.Envelope
	DryRun bool `json:"dryRun"`
	// Changed is set only after a lasting write.
	Changed bool   `json:"changed"`
	Rules   []Rule `json:"rules"`
	Files   []File `json:"files"`
	// Changes are what agents may do differently.
	Changes []access.Change `json:"changes"`
	// Routes are the ways around a restriction that the edits open.
	Routes  []Route  `json:"routes"`
	Backups []string `json:"backups"`
	// After is the setup as the edits leave it. It is nil after a refusal.
	After *opencode.Setup `json:"-"`
}

// Rule is what became of one request.
type Rule struct {
	Outcome  Outcome       `json:"outcome"`
	Effect   policy.Effect `json:"effect"`
	Action   string        `json:"action"`
	Resource string        `json:"resource"`
	Agent    *string       `json:"agent"`
	// The place is where the rule stands or, if it was removed, where it stood.
	access.Place
	// Note says why it stands under a key of ocvet's own, or what it can do to an unread global config.
	Note string `json:"note,omitempty"`
	// Overrides are the rules that decide some of its requests in another way.
	Overrides []Override `json:"overrides"`
}

// File is the edit of one file.
type File struct {
	File string `json:"file"`
	// Diff holds the lines that go and come, each after a - or a +.
	Diff []string `json:"diff"`
}

func newResult(setup *opencode.Setup, requests []Request, options Options) *Result {
	command := "allow"
	if len(requests) > 0 {
		command = requests[0].command()
	}
	return &Result{
		Envelope: envelope.New(command, setup),
		DryRun:   options.DryRun,
		Rules:    []Rule{},
		Files:    []File{},
		Changes:  []access.Change{},
		Routes:   []Route{},
		Backups:  []string{},
	}
}

// finish completes the result with what became of the write.
func (r *Result) finish(receipt fixes.Receipt, err error) {
	if err != nil {
		r.Fail(envelope.CodeOf(err), err.Error())
		return
	}
	r.Changed = r.OK && !r.DryRun && len(r.Files) > 0
	for _, backup := range slices.Sorted(maps.Values(receipt.Backups)) {
		r.Backups = append(r.Backups, filepath.ToSlash(backup))
	}
}

// describe says what the editor's draft does to the setup.
func (r *Result) describe(before *opencode.Setup, e *editor) {
	r.After = e.draft.Setups[0]
	var written []*opencode.Rule
	for _, d := range e.done {
		d.approvals = before.Approvals
		if d.outcome != Removed {
			d.site = d.site.in(e.draft)
			written = append(written, d.site.written(d.newRule))
		}
		r.Rules = append(r.Rules, d.describe())
	}
	for _, change := range e.draft.Changes {
		diff := envelope.WithoutCommaChanges(envelope.ChangedLines(change))
		r.Files = append(r.Files, File{File: r.After.Tree().Shown(change.Old.Path), Diff: diff})
	}
	r.Changes = access.ChangesIn([]session.Pair{{Before: before, After: r.After}})
	r.Routes = openedRoutes(before, r.After)
	r.warnOfLaterRules()
	r.warnOfProjects(before, e.done)
	r.warnOfMistakes(written)
}

func placeOf(s *opencode.Setup, r *opencode.Rule) access.Place { return access.PlaceOf(s, r.At()) }

func (d done) describe() Rule {
	rule := Rule{
		Outcome:   d.outcome,
		Effect:    d.Effect,
		Action:    d.Action,
		Resource:  opencode.Shown(d.Resource),
		Place:     placeOf(d.site.setup(), d.site.written(d.newRule)),
		Overrides: []Override{},
	}
	if d.site.agent != "" {
		rule.Agent = &d.site.subject().ID
	}
	if d.outcome != Removed {
		rule.Overrides = d.overrides()
		rule.Note = strings.Trim(d.keyNote()+"; "+d.globalNote(), "; ")
	}
	return rule
}

// keyNote explains a key that a person would not have written, or returns "".
func (d done) keyNote() string {
	r := d.site.written(d.newRule)
	if r == nil || !edit.HasOwnKey(r) {
		return ""
	}
	why := "keeps V1 from reordering a project's rules"
	if !d.site.setup().IsGlobal(r.Layer) {
		why = "keeps V1 from replacing or reordering a global config's rules"
	}
	return fmt.Sprintf("the key %q stands for %q, and %s", r.ActionNode.Text, r.Action, why)
}

// missingRules are the checks that find a rule which misses what it was written for.
var missingRules = []string{"id-mismatch", "unknown-action", "unknown-skill", "unmatchable-pattern"}

// warnOfMistakes passes on what those checks would say of the written rules.
func (r *Result) warnOfMistakes(written []*opencode.Rule) {
	only := &settings.Settings{Levels: map[string]finding.Level{}}
	for _, id := range analyzers.IDs() {
		if !slices.Contains(missingRules, id) {
			only.Levels[id] = finding.Off
		}
	}
	for _, f := range analyzers.Run([]*opencode.Setup{r.After}, nil, only, routes.NewFinder()) {
		if slices.ContainsFunc(written, func(rule *opencode.Rule) bool { return rule != nil && rule.At() == f.At }) {
			r.Warn(secrets.Mask(f.Text()))
		}
	}
}
