package opencode

import (
	"path/filepath"
	"strings"

	"ocvet/registry"
)

// V1 is OpenCode 1.
var V1 = &Generation{
	Name:    "v1",
	Version: "1.19.5",
	Actions: []string{
		"bash", "edit", "read", "glob", "grep", "webfetch", "websearch", "question", "task", "skill",
		"external_directory", "list", "lsp", "todowrite", "doom_loop", "plan_enter", "plan_exit",
		"workflow_tool_approval",
	},
	Shell:    "bash",
	Subagent: "task",
	Misnamed: map[string]string{
		"shell": "bash", "subagent": "task",
		"write": "edit", "patch": "edit", "apply_patch": "edit", "multiedit": "edit",
	},
	Retired:       []string{"todoread", "codesearch"},
	RulesKey:      "permission",
	PlanFiles:     ".opencode/plans/*.md",
	terminalFiles: []string{"tui.json", "tui.jsonc"},
	Skills:        registry.ByName,

	strict:               true,
	RelativePaths:        true,
	MergesByKey:          true,
	LoadsToolFiles:       true,
	CallsPrimaryAgents:   true,
	SubagentsNeedOwnRule: true,
	AttachesMentions:     true,

	builtinSkills:    []*registry.Skill{{ID: "customize-opencode", Name: "customize-opencode", Path: "<built-in>"}},
	pluginPathStarts: []string{".", "/"},
	newAgentMode:     AllModes,
	behaviour:        v1{},
}

// v1 is the behaviour of V1.
type v1 struct{}

// Expand on V1 is plain text replacement, for every action.
func (v1) Expand(_, pattern, home string) string {
	if pattern == "~" || strings.HasPrefix(pattern, "~/") {
		return filepath.ToSlash(home) + pattern[1:]
	}
	if rest, ok := strings.CutPrefix(pattern, "$HOME"); ok {
		return filepath.ToSlash(home) + rest
	}
	return pattern
}
