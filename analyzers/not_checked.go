package analyzers

import (
	"fmt"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "not-checked", Level: finding.Note,
		Summary: "Something that ocvet could not see or read, so that the run is not called clean.",
		Doc: "It is a note, once per file, for what the repo view cannot know: template data, an `{env:}` value in " +
			"a rule, a link that leads out of the repository, a submodule that is not checked out, a config " +
			"that git ignores. `check --live` on the machine sees these.\n\n" +
			"It is an error for a file that cannot be read or is past a limit.",
	},
	Bad:  rules("{env:PUSH} shell git push *"),
	Good: rules("ask shell git push *"),
	Run:  findUnchecked,
})

func findUnchecked(p *Pass) {
	for _, dir := range p.unreadable {
		p.Report(finding.Finding{
			At:      dir.Start(),
			Level:   finding.Error,
			Message: "this folder could not be searched",
			Advice:  "make it readable, or exclude it",
		})
	}
	p.noteUnsearchedSubmodules()
	p.noteIgnoredFiles()
	p.noteAgentsBesideConfig()
	noted := map[*source.File]bool{}
	report := func(at source.Span, cause string, unreadable bool) {
		switch {
		case cause == "":
		case unreadable:
			p.Report(finding.Finding{At: at, Level: finding.Error, Message: "this was not checked: " + cause})
		case !noted[at.File]:
			noted[at.File] = true
			p.Report(finding.Finding{At: at, Message: "this was not checked in full: " + cause})
		}
	}
	for _, fact := range p.Facts {
		// What is unseen of one agent alone matters only to an assertion about it, which says so.
		if fact.AgentID() == "" {
			report(fact.Place(), whyUnchecked(fact), isUnreadable(fact))
		}
	}
	for _, problem := range p.Skills.Problems {
		report(problem.Place(), whySkillUnchecked(problem), isUnreadableSkill(problem))
	}
}

func (p *Pass) noteAgentsBesideConfig() {
	if dir, _ := p.SearchPath.Start(); p.SearchPath.MayBeGlobal {
		p.Report(finding.Finding{
			At:      p.StartOf(dir),
			Message: "the agents beside this folder's config were not checked: OpenCode reads them only in a global folder",
			Advice:  `if this is one, name it under "global" in the settings; else move them into its .opencode`,
		})
	}
}

func (p *Pass) noteIgnoredFiles() {
	dir, isProject := p.SearchPath.Start()
	if !isProject {
		dir = p.ConfigDir
	}
	for _, file := range p.Tree().IgnoredIn(dir) {
		p.Report(finding.Finding{
			At:      p.StartOf(file),
			Message: "this was not checked: git ignores it, but OpenCode reads it",
			Advice:  "check it with --live",
		})
	}
}

// noteUnsearchedSubmodules leaves out those that a setup reads from, which have a note already.
func (p *Pass) noteUnsearchedSubmodules() {
	if len(p.setups) > 0 && p.setups[0] != p.Setup {
		return
	}
	for _, submodule := range p.SearchPath.Unsearched {
		isInIt := func(gap opencode.Fact) bool { return workspace.Holds(submodule.Real, gap.Place().File.Path) }
		holdsSkills := func(unread *registry.Unread) bool { return workspace.Holds(submodule.Real, unread.At.File.Path) }
		readsFromIt := func(s *opencode.Setup) bool {
			return slices.ContainsFunc(s.Gaps(), isInIt) || slices.ContainsFunc(s.Skills.Unread(), holdsSkills)
		}
		if !slices.ContainsFunc(p.setups, readsFromIt) {
			p.Report(finding.Finding{
				At:      p.StartOf(submodule),
				Message: "this was not checked: it is a submodule that may hold a setup, and its files are not here",
				Advice:  "check it out, or exclude it",
			})
		}
	}
}

var unseenParts = map[opencode.UnseenPart]string{
	opencode.TemplateData:        "parts of it depend on template data",
	opencode.RuleWithPlaceholder: "a rule in it has a placeholder whose value cannot be seen",
	opencode.BarePlaceholder:     "OpenCode drops the whole file if this unquoted placeholder is empty",
	opencode.UnseenKey:           "this key cannot be seen",
	opencode.UnseenHolder:        "rules or agents here cannot be seen",
	opencode.UnseenAgentField:    "a value that cannot be seen decides whether this agent's entry counts",
	opencode.UnseenRule:          "this rule cannot be seen",
	opencode.MaybeInstalled:      "an ignore list or the prefix create_ may keep it from being installed",
	opencode.RemoteSkills:        "OpenCode fetches more skills from this address",
	opencode.UnseenPolicy:        "this policy cannot be seen",
}

// whyUnchecked is "" for a fact that another rule reports.
func whyUnchecked(fact opencode.Fact) string {
	switch fact := fact.(type) {
	case *opencode.Unread:
		return fact.Err.Cause
	case *opencode.Unseen:
		return unseenParts[fact.What]
	case *opencode.UnseenApprovals:
		return "its saved approvals were not seen: " + fact.Err.Error()
	case *opencode.OwnPluginOff:
		return fmt.Sprintf("it switches off OpenCode's own plugin %q, so agents do not get their usual rules", fact.ID)
	case *opencode.TooManyAgents:
		return fmt.Sprintf("this agent and those after it are past the limit of %d for so many rules", fact.Limit)
	default:
		return ""
	}
}

// isUnreadable tells what ocvet failed to read from what no reading of the repository can show.
func isUnreadable(fact opencode.Fact) bool {
	switch fact := fact.(type) {
	case *opencode.Unread:
		return fact.Err.Kind == source.Unreadable
	case *opencode.TooManyAgents:
		return true
	default:
		return false
	}
}

// whySkillUnchecked is "" for a problem that another rule reports.
func whySkillUnchecked(problem registry.Problem) string {
	switch problem := problem.(type) {
	case *registry.Unread:
		return problem.Err.Cause
	case *registry.Templated:
		return "its frontmatter depends on template data"
	default:
		return ""
	}
}

func isUnreadableSkill(problem registry.Problem) bool {
	unread, ok := problem.(*registry.Unread)
	return ok && unread.Err.Kind == source.Unreadable
}

// LeavesGap reports whether a finding says that something was not checked.
func LeavesGap(f *finding.Finding) bool { return f.Rule == "not-checked" || f.Rule == undecided.ID }
