package settings

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
)

// builtInActions returns the actions of either generation, under any name that an assertion may use.
func builtInActions() []string {
	actions := slices.Clone(opencode.UseActions)
	for _, generation := range []*opencode.Generation{opencode.V1, opencode.V2} {
		actions = append(actions, generation.Actions...)
		actions = append(actions, slices.Sorted(maps.Keys(generation.Misnamed))...)
	}
	return actions
}

// readActions refuses each assertion whose action cannot exist, since it would pass or fail for
// no reason. It leaves to CheckTools those that only a custom tool could have.
func (p Parser) readActions(root *source.Node, s *Settings) error {
	known := slices.Concat(builtInActions(), texts[string](root.Get("tools")))
	for _, assertion := range root.Get("assert").Elements() {
		action := assertion.Get("action")
		isPattern := strings.ContainsAny(action.Text, "*?")
		meant := spelling.Closest(action.Text, known)
		switch {
		case slices.ContainsFunc(known, policy.Compile(action.Text).Match):
			continue
		case meant != "" && !isPattern:
			return p.mistake(action.Span, "no request has the action %q; write %q", action.Text, meant)
		case action.Text == "" || strings.ContainsFunc(action.Text, isInNoToolName):
			return p.mistake(action.Span, "no request has the action %q; %s", action.Text, usualActions)
		case !isPattern && !strings.Contains(action.Text, "_"): // an MCP server's tool is SERVER_TOOL
			const advice = usualActions + `, or name a plugin's tool under "tools"`
			err := p.mistake(action.Span, "no request has the action %q; %s", action.Text, advice)
			s.customTools = append(s.customTools, customTool{name: action.Text, ifAbsent: err})
		}
	}
	return nil
}

const usualActions = "write one such as shell, read, edit, webfetch, skill, subagent, mcp.use or provider.use"

func isInNoToolName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-*?", r)
}

// customTool is an assertion's action that exists only if a setup has a tool of that name.
type customTool struct {
	name     string
	ifAbsent error
}

// CheckTools returns the mistake of an assertion whose action is neither built in nor a custom tool of the setups.
func (s *Settings) CheckTools(setups []*opencode.Setup) error {
	for _, tool := range s.customTools {
		hasTool := func(setup *opencode.Setup) bool { return slices.Contains(setup.Tools, tool.name) }
		if !slices.ContainsFunc(setups, hasTool) {
			return tool.ifAbsent
		}
	}
	return nil
}
