package check

import (
	"slices"

	"ocvet/analyzers"
	"ocvet/internal/opencode"
	"ocvet/internal/session"
	"ocvet/internal/settings"
	"ocvet/internal/source"
)

// enforce judges the policy on views of its own, which no setting of the
// repository can narrow.
func (r *Result) enforce(o Options, v *session.Session, checked []*opencode.Setup) {
	setups, unreadable := checked, v.Unreadable
	if !o.Live {
		setups, unreadable = o.policySetups(v, o.Policy.Globals)
		// The repository's own global folders are judged as well, never instead.
		if !o.Policy.Exact && len(v.Settings.Globals) > 0 {
			more, _ := o.policySetups(v, v.Settings.Globals)
			setups = append(setups, more...)
		}
	}
	for _, s := range setups {
		if !slices.ContainsFunc(checked, func(other *opencode.Setup) bool { return other.Generation == s.Generation }) {
			r.Setups = append(r.Setups, s)
		}
	}
	// The policy's finding stands for the same one from the settings.
	r.Findings = append(analyzers.Enforce(setups, unreadable, o.Policy), r.Findings...)
}

func (o Options) policySetups(checked *session.Session, globals []string) ([]*opencode.Setup, []*source.File) {
	own := &settings.Settings{Dir: checked.Settings.Dir, Host: o.Policy.Host, Globals: globals, Exact: o.Policy.Exact}
	v, gone := o.Discover(checked.Tree.Fresh(), own)
	setups := v.Load().Setups
	if len(setups) == 0 || gone != nil {
		setups = append(setups, v.Defaults())
	}
	return setups, v.Unreadable
}
