package analyzers

import (
	"cmp"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/settings"
	"ocvet/internal/source"
)

// Run checks setups, and returns the findings that are neither switched off nor
// suppressed. unreadable are folders that could not be searched for setups.
func Run(setups []*opencode.Setup, unreadable []*source.File, chosen *settings.Settings) []*finding.Finding {
	r := newRun(setups, chosen, unreadable)
	for _, setup := range setups {
		view, from := newSetupView(setup), len(r.findings)
		for _, a := range registered {
			if a.Run != nil && chosen.Levels[a.ID] != finding.Off {
				a.Run(&Pass{view, r, a})
			}
		}
		r.findings = append(r.findings[:from], mostSpecific(r.findings[from:])...)
		if r.prover.Exhausted() {
			reportExhausted(&Pass{view, r, undecided})
		}
	}
	r.suppress()
	findings := r.findings[:0]
	for _, f := range r.findings {
		if f.Level = cmp.Or(chosen.Levels[f.Rule], f.Level); f.Level != finding.Off {
			findings = append(findings, f)
		}
	}
	return finding.Sorted(findings)
}

// Enforce judges setups by the assertions of a policy, and by nothing else.
func Enforce(setups []*opencode.Setup, unreadable []*source.File, enforced *settings.Settings) []*finding.Finding {
	r := newRun(setups, enforced, unreadable)
	for _, setup := range setups {
		assertionFailed.Run(&Pass{newSetupView(setup), r, assertionFailed})
	}
	for _, f := range r.findings {
		f.Enforced = true
	}
	return finding.Sorted(r.findings)
}

// run is what the passes over all setups share.
type run struct {
	setups     []*opencode.Setup
	settings   *settings.Settings
	unreadable []*source.File
	prover     *policy.Prover
	findings   []*finding.Finding
	// covered remembers the dead rules of lists that several setups have.
	covered map[coverKey][]deadRule
}

func newRun(setups []*opencode.Setup, chosen *settings.Settings, unreadable []*source.File) *run {
	return &run{
		setups: setups, settings: chosen, unreadable: unreadable, prover: policy.NewProver(),
		covered: map[coverKey][]deadRule{},
	}
}

// mostSpecific drops each finding whose subject a more specific rule reports. A
// note hides only notes.
func mostSpecific(findings []*finding.Finding) []*finding.Finding {
	type claim struct {
		rule    string
		subject source.Span
	}
	claims := map[claim]finding.Level{}
	for _, f := range findings {
		for _, subject := range f.Subjects {
			claims[claim{f.Rule, subject}] = max(f.Level, claims[claim{f.Rule, subject}])
		}
	}
	return slices.DeleteFunc(findings, func(f *finding.Finding) bool {
		return len(f.Subjects) > 0 && slices.ContainsFunc(ByID(f.Rule).YieldsTo, func(rule string) bool {
			return claims[claim{rule, f.Subjects[0]}] >= min(f.Level, finding.Warning)
		})
	})
}
