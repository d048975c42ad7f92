package ruleedit

import (
	"fmt"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
)

// This file words what an edit that was asked for can do in files that ocvet has not seen.

// warnOfProjects says what each edit of the global files can override in projects.
func (r *Result) warnOfProjects(before *opencode.Setup, all []done) {
	for _, d := range all {
		rule := fmt.Sprintf("%s %s %q", d.Effect, d.Action, opencode.Shown(d.Resource))
		if d.outcome == Removed {
			r.warnOfLostPlace(d, rule)
		} else if warning := edit.ExposureOf(before, r.After, d.scope).Warning(rule); warning != "" {
			r.Warn(warning)
		} else if d.outcome != Unchanged {
			r.warnOfWeakerCopy(d)
		}
	}
}

// warnOfLostPlace speaks up if a removed rule was a global catch-all that V1 moved a project's to.
func (r *Result) warnOfLostPlace(d done, rule string) {
	if d.site.isShared() && d.Resource == "*" && !edit.HasOwnKey(d.site.written(d.newRule)) {
		const form = "V1 merges files by key, so without %s, a project's rule for the same comes after " +
			"your global rules, and in a project that ocvet has not seen it can override a deny"
		r.Warn(fmt.Sprintf(form, rule))
	}
}

// warnOfWeakerCopy names an exception that a restriction has brought into a global agent.
func (r *Result) warnOfWeakerCopy(d done) {
	at := d.site
	exceptions := at.exceptionsTo(d.newRule)
	isWeaker := func(copied *opencode.Rule) bool { return copied.Agent != "" && copied.Effect.Weaker(d.Effect) }
	if first := slices.IndexFunc(exceptions, isWeaker); first >= 0 && at.setup().IsGlobal(at.layer()) {
		const form = "%s is repeated for agent %s, whose rules come after a project's, " +
			"so in a project that ocvet has not seen it can override a deny"
		r.Warn(fmt.Sprintf(form, exceptions[first], exceptions[first].Agent))
	}
}

// globalNote says what a project's rule can do to a global config that was not read, or returns "".
func (d done) globalNote() string {
	s := d.site.setup()
	switch {
	case s.ConfigDir.Path != "":
		return ""
	case d.Effect != policy.Deny:
		return "no global config was read, and this rule beats its denies too; leave out --repo to keep yours"
	case d.site.agent != "" && !s.Generation.MergesByKey && d.site.subject().BuiltIn:
		return "no global config was read, and this rule brings the agent back if that disables it"
	default:
		return ""
	}
}
