package opencode

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"ocvet/internal/policy"
)

// v1BuiltIns are the agents and rules that V1 has before it reads any file.
type v1BuiltIns struct {
	agents   []*Agent
	defaults []*Rule
	// toolOutput lets an agent read the long output of its own tools.
	toolOutput *Rule
}

// closed ends an agent's rules by opening the tool output again, unless one denies that very folder.
func (b v1BuiltIns) closed(rules []*Rule) []*Rule {
	deniesIt := func(r *Rule) bool { return r.Effect == policy.Deny && r.Key() == b.toolOutput.Key() }
	if slices.ContainsFunc(rules, deniesIt) {
		return rules
	}
	return append(rules, b.toolOutput)
}

// These are the same on every machine, so all setups share them.
var (
	v1FirstDefaults = sync.OnceValue(func() []*Rule { return builtIn("allow * *", "ask doom_loop *") })
	v1LastDefaults  = sync.OnceValue(func() []*Rule {
		return append(builtIn("deny question *", "deny plan_enter *", "deny plan_exit *", "allow read *"), EnvRules()...)
	})
	v1Explore = sync.OnceValue(func() []*Rule {
		return builtIn("deny * *", "allow grep *", "allow glob *", "allow list *", "allow bash *",
			"allow webfetch *", "allow websearch *", "allow read *")
	})
)

func (v v1) builtIns(layers []*Layer, s *Setup) v1BuiltIns {
	data := s.SearchPath.XDG("XDG_DATA_HOME", ".local/share")
	toolOutput := allowFolder(data, "tool-output")
	outside := append(builtIn("ask external_directory *"),
		toolOutput, allowFolder(cmp.Or(s.SearchPath.Getenv("TMPDIR"), "/tmp"), "opencode"))
	if s.Live() {
		for _, dir := range slices.Compact(slices.Sorted(slices.Values(s.Skills.Folders))) {
			outside = append(outside, allowFolder(dir))
		}
	}
	for _, dir := range v.referenceFolders(layers, s) {
		outside = append(outside, allowFolder(dir))
	}
	defaults := slices.Concat(v1FirstDefaults(), outside, v1LastDefaults())
	return v1BuiltIns{defaults: defaults, toolOutput: toolOutput, agents: []*Agent{
		primaryAgent("build", builtIn("allow question *", "allow plan_enter *")),
		primaryAgent("plan", v.planRules(s, filepath.Join(data, "plans"))),
		subagent("general", builtIn("deny todowrite *")),
		subagent("explore", slices.Concat(v1Explore(), outside)),
		choreAgent("compaction", denyAll()),
		choreAgent("title", denyAll()),
		choreAgent("summary", denyAll()),
	}}
}

func (v1) planRules(s *Setup, plans string) []*Rule {
	worktree := repoProject
	if s.Live() {
		worktree = cmp.Or(s.SearchPath.Worktree, string(filepath.Separator))
	}
	relative, _ := filepath.Rel(worktree, plans) // empty across drives, where no rule is needed
	return slices.Concat(
		builtIn("allow question *", "allow plan_exit *", "deny task general"),
		[]*Rule{allowFolder(plans)},
		builtIn("deny edit *", "allow edit .opencode/plans/*.md"),
		[]*Rule{allowPath("edit", relative, "*.md")},
	)
}

func allowFolder(parts ...string) *Rule {
	return allowPath("external_directory", append(parts, "*")...)
}
