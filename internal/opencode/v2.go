package opencode

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/registry"
)

// V2 is OpenCode 2.
var V2 = &Generation{
	Name:    "v2",
	Version: "2.2.5",
	Actions: []string{
		"shell", "edit", "read", "glob", "grep", "webfetch", "websearch", "question", "subagent", "skill",
		"external_directory", "execute", "browser", "todowrite", "opencode_list_mcp_resources",
		"opencode_read_mcp_resource", "experimental_image_generate",
	},
	Shell:    "shell",
	Subagent: "subagent",
	Misnamed: map[string]string{
		"bash": "shell", "task": "subagent",
		"write": "edit", "patch": "edit", "apply_patch": "edit", "multiedit": "edit",
	},
	Retired:       []string{"list", "lsp", "doom_loop", "todoread", "codesearch", "plan_enter", "plan_exit"},
	RulesKey:      "permissions",
	PlanFiles:     "~/.opencode/plan/*",
	Closing:       builtIn("deny browser *", "deny skill browser"),
	terminalFiles: []string{"cli.json"},
	Skills:        registry.ByFolder,

	PluginsAreFolders: true,
	SavesApprovals:    true,

	pluginPathStarts: []string{"./", "../", "/"},
	builtinSkills: []*registry.Skill{
		{ID: "opencode", Name: "OpenCode", Path: "/builtin/opencode.md"},
		{ID: "report", Name: "Report", Path: "/builtin/report.md"},
		{ID: "browser", Name: "Browser", Path: "/builtin/browser.md"},
	},
	localProviders:    []string{"ollama", "lmstudio", "vllm"},
	terminalCanAccept: true,
	newAgentMode:      Primary,
	behaviour:         v2{},
}

// v2 is the behaviour of V2.
type v2 struct{}

// Expand on V2 is only for paths, which it also cleans.
func (v2) Expand(action, pattern, home string) string {
	if !slices.Contains(PathActions, action) {
		return pattern
	}
	home = filepath.ToSlash(home)
	if pattern == "~" || pattern == "$HOME" {
		return home
	}
	for _, prefix := range []string{"~/", "$HOME/", `$HOME\`} {
		if rest, ok := strings.CutPrefix(pattern, prefix); ok {
			return joinAsNode(home, rest)
		}
	}
	return pattern
}

// joinAsNode joins paths as Node.js does, which keeps a closing slash.
func joinAsNode(dir, rest string) string {
	joined := path.Join(dir, rest)
	if strings.HasSuffix(rest, "/") {
		return strings.TrimSuffix(joined, "/") + "/"
	}
	return joined
}

// ListHiding on V2 finds none, since V2 drops both lists.
func (v2) ListHiding(Provider, string) *source.Node { return nil }

func (v2) LeavesNoRoom(*source.Node) bool { return false }
