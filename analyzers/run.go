package analyzers

import (
	"slices"
	"sync"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
	"ocvet/internal/settings"
	"ocvet/internal/source"
	"ocvet/registry"
)

// Run checks setups, and returns the findings that are neither switched off nor
// suppressed. unreadable are folders that could not be searched for setups.
func Run(
	setups []*opencode.Setup, unreadable []*source.File, chosen *settings.Settings, finder *routes.Finder,
) []*finding.Finding {
	r := newRun(inCheckingOrder(setups), chosen, unreadable)
	r.routes = finder
	sampleOf := map[*finding.Finding]string{}
	for _, setup := range r.setups {
		for _, f := range r.check(setup) {
			sampleOf[f] = setup.SearchPath.Sample
		}
	}
	applySuppressions(&Pass{run: r, analyzer: unusedSuppression})
	for _, f := range r.findings {
		if level := chosen.LevelAt(f.Rule, f.At.File.Path); level != 0 {
			f.Level = level
		} else if sampleOf[f] != "" {
			quieten(f, sampleOf[f])
		}
	}
	isOff := func(f *finding.Finding) bool { return f.Level == finding.Off }
	return finding.Sorted(slices.DeleteFunc(r.findings, isOff))
}

// Enforce judges setups by the assertions and approvals of a policy, and by nothing else.
func Enforce(setups []*opencode.Setup, unreadable []*source.File, enforced *settings.Settings) []*finding.Finding {
	r := newRun(setups, enforced, unreadable)
	r.routes = routes.NewFinder()
	for _, setup := range setups {
		pass := r.passOver(setup)
		assertionFailed.Run(pass.as(assertionFailed))
		unapprovedEntry.Run(pass.as(unapprovedEntry))
	}
	for _, f := range r.findings {
		// A note only says what was not judged.
		f.Enforced = f.Level != finding.Note
	}
	return finding.Sorted(r.findings)
}

// run is what the passes over all setups share.
type run struct {
	setups     []*opencode.Setup
	settings   *settings.Settings
	unreadable []*source.File
	prover     *policy.Prover
	routes     *routes.Finder
	// bypasses are what the survey found in the setup that is being checked.
	bypasses []routes.Bypass
	findings []*finding.Finding

	files           map[*opencode.Layer]*sharedFile
	segmentsByKey   map[segmentKey]*segment
	skillExists     map[skillUnder]bool
	skillsByAnyName map[*registry.Registry]map[string]*registry.Skill
	askedBy         map[*opencode.Generation]policy.Region
	runsAbove       map[*opencode.Rule]runOfDenies
	firstIn         map[*source.Node]source.Span
}

// sharedFile is what the run knows of a file, however many setups load it.
type sharedFile struct {
	firstSetup *opencode.Setup
	written    []*opencode.Rule
}

func newRun(setups []*opencode.Setup, chosen *settings.Settings, unreadable []*source.File) *run {
	return &run{
		setups:          setups,
		settings:        chosen,
		unreadable:      unreadable,
		prover:          policy.NewProver(),
		files:           map[*opencode.Layer]*sharedFile{},
		segmentsByKey:   map[segmentKey]*segment{},
		skillExists:     map[skillUnder]bool{},
		skillsByAnyName: map[*registry.Registry]map[string]*registry.Skill{},
		askedBy:         map[*opencode.Generation]policy.Region{},
		runsAbove:       map[*opencode.Rule]runOfDenies{},
		firstIn:         map[*source.Node]source.Span{},
	}
}

func (r *run) passOver(setup *opencode.Setup) Pass {
	return Pass{Setup: setup, digest: r.newDigest(setup), run: r}
}

// check runs each analyzer that is switched on over one setup, and returns the findings that it added.
func (r *run) check(setup *opencode.Setup) []*finding.Finding {
	pass := r.passOver(setup)
	earlier := len(r.findings)
	// The survey takes longer than all the other rules together, so it runs beside them.
	var survey sync.WaitGroup
	if !r.settings.IsOff(bypassedRule.ID) {
		survey.Go(func() { r.bypasses = r.routes.Survey(setup) })
	}
	for _, a := range registered {
		// These two use the finder, which is busy.
		if a != assertionFailed && a != bypassedRule {
			pass.runIfOn(a)
		}
	}
	survey.Wait()
	pass.runIfOn(assertionFailed)
	pass.runIfOn(bypassedRule)
	r.findings = append(r.findings[:earlier], mostSpecific(r.findings[earlier:])...)
	pass.quietenSwitchedOff(r.findings[earlier:])
	if r.prover.Exhausted() {
		reportExhausted(pass.as(undecided))
	}
	return r.findings[earlier:]
}

func (p Pass) runIfOn(a *Analyzer) {
	if a.Run != nil && !p.settings.IsOff(a.ID) {
		a.Run(p.as(a))
	}
}

// mostSpecific drops each finding whose subject a more specific rule reports. A
// note hides only notes.
func mostSpecific(findings []*finding.Finding) []*finding.Finding {
	type claim struct {
		rule    string
		subject source.Span
	}
	worst := map[claim]finding.Level{}
	for _, f := range findings {
		for _, subject := range f.Subjects {
			key := claim{rule: f.Rule, subject: subject}
			worst[key] = max(worst[key], f.Level)
		}
	}
	return slices.DeleteFunc(findings, func(f *finding.Finding) bool {
		isHiddenBy := func(rule string) bool {
			return worst[claim{rule: rule, subject: f.Subjects[0]}] >= min(f.Level, finding.Warning)
		}
		return len(f.Subjects) > 0 && slices.ContainsFunc(ByID(f.Rule).YieldsTo, isHiddenBy)
	})
}
