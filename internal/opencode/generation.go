package opencode

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/policy"
	"ocvet/internal/spelling"
	"ocvet/registry"
)

// Generation holds the facts that differ between OpenCode V1 and V2.
type Generation struct {
	// Name is "v1" or "v2", and Version the release that the model follows.
	Name, Version string
	// Actions are those of the built-in tools. Shell and Subagent are the two
	// that the generations name differently.
	Actions         []string
	Shell, Subagent string
	// Misnamed maps actions that no request has to the one that was meant.
	Misnamed map[string]string
	// Retired are actions of tools that this generation does not have.
	Retired []string
	// RelativePaths is set if read and edit never see an absolute path.
	RelativePaths bool
	// MergesByKey is set if a key keeps the place that an earlier file gave it.
	MergesByKey bool
	// CallsPrimaryAgents is set if an agent can hand work to a primary agent too.
	CallsPrimaryAgents bool
	Skills             registry.Convention
	// RulesKey holds the top-level rules in this generation's own dialect.
	RulesKey string
	// PlanFiles is a pattern for the files that the plan agent may write.
	PlanFiles string
	// Closing are the denies that end every agent's rules.
	Closing []*Rule

	builtinSkills []*registry.Skill
	// newAgentMode is the mode of an agent whose files give none.
	newAgentMode Mode
}

// V2 is OpenCode 2.
var V2 = &Generation{
	Name: "v2", Version: "2.2.5", Shell: "shell", Subagent: "subagent", Skills: registry.ByFolder, RulesKey: "permissions",
	newAgentMode: Primary,
	PlanFiles:    "~/.opencode/plan/*", Closing: builtIn("deny browser *", "deny skill browser"),
	Actions: []string{
		"shell", "edit", "read", "glob", "grep", "webfetch", "websearch", "question", "subagent", "skill", "external_directory",
		"execute", "browser", "todowrite", "opencode_list_mcp_resources", "opencode_read_mcp_resource", "experimental_image_generate",
	},
	Misnamed: map[string]string{"bash": "shell", "task": "subagent", "write": "edit", "patch": "edit", "apply_patch": "edit", "multiedit": "edit"},
	Retired:  []string{"list", "lsp", "doom_loop", "todoread", "codesearch", "plan_enter", "plan_exit"},
	builtinSkills: []*registry.Skill{
		{ID: "opencode", Name: "OpenCode", Path: "/builtin/opencode.md"},
		{ID: "report", Name: "Report", Path: "/builtin/report.md"},
		{ID: "browser", Name: "Browser", Path: "/builtin/browser.md"},
	},
}

// V1 is OpenCode 1.
var V1 = &Generation{
	Name: "v1", Version: "1.19.5", Shell: "bash", Subagent: "task", Skills: registry.ByName, RulesKey: "permission", RelativePaths: true, MergesByKey: true,
	PlanFiles: ".opencode/plans/*.md", CallsPrimaryAgents: true,
	newAgentMode: AllModes,
	Actions: []string{
		"bash", "edit", "read", "glob", "grep", "webfetch", "websearch", "question", "task", "skill", "external_directory",
		"list", "lsp", "todowrite", "doom_loop", "plan_enter", "plan_exit", "workflow_tool_approval",
	},
	Misnamed:      map[string]string{"shell": "bash", "subagent": "task", "write": "edit", "patch": "edit", "apply_patch": "edit", "multiedit": "edit"},
	Retired:       []string{"todoread", "codesearch"},
	builtinSkills: []*registry.Skill{{ID: "customize-opencode", Name: "customize-opencode", Path: "<built-in>"}},
}

// Named returns the generation with the name, or nil.
func Named(name string) *Generation {
	return map[string]*Generation{V1.Name: V1, V2.Name: V2}[name]
}

func (g *Generation) String() string { return strings.ToUpper(g.Name) }

// Action returns this generation's name for an action named as either does.
func (g *Generation) Action(name string) string {
	if meant, ok := g.Misnamed[name]; ok {
		return meant
	}
	return name
}

// Meant returns the action that a name stands for or is a slip for, or "".
func (g *Generation) Meant(name string) string {
	return g.Action(spelling.Closest(name, slices.Concat(g.Actions, slices.Sorted(maps.Keys(g.Misnamed)))))
}

// NeverAsked returns the requests that this generation does not make.
func (g *Generation) NeverAsked() []*policy.Scope {
	// No action has a colon, which is what joins it to the resource in a policy.
	scopes := []*policy.Scope{policy.NewScope("*:*", "*")}
	for _, name := range []string{"bash", "shell", "task", "subagent", "write", "patch", "apply_patch"} {
		if g.Misnamed[name] != "" {
			scopes = append(scopes, policy.NewScope(name, "*"))
		}
	}
	return scopes
}

// migrate returns the action that a key in V1's dialect gives.
func (g *Generation) migrate(key string) string {
	if g == V2 && key != "multiedit" {
		return g.Action(key)
	}
	return key
}

// PathActions are the actions whose resource is a path.
var PathActions = []string{"read", "edit", "external_directory"}

// IsFileAction reports whether an action's resource is the path of one file.
func IsFileAction(action string) bool { return action == "read" || action == "edit" }

// Expand replaces a leading ~ or $HOME in a pattern, where this generation does.
func (g *Generation) Expand(action, pattern, home string) string {
	if !strings.HasPrefix(pattern, "~") && !strings.HasPrefix(pattern, "$HOME") || g == V2 && !slices.Contains(PathActions, action) {
		return pattern
	}
	home = filepath.ToSlash(home)
	rest, variable := strings.CutPrefix(pattern, "$HOME")
	if !variable {
		rest = pattern[1:]
	}
	switch {
	case rest == "" || g == V1 && (variable || rest[0] == '/'):
		return home + rest
	case rest[0] != '/' && (!variable || rest[0] != '\\'):
		return pattern
	case len(rest) > 1 && strings.HasSuffix(rest, "/"):
		return strings.TrimSuffix(path.Join(home, rest[1:]), "/") + "/"
	default:
		return path.Join(home, rest[1:])
	}
}
