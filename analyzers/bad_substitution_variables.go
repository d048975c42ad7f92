package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/intent"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// This file is the part of bad-substitution about variables in another tool's syntax.

func (p *Pass) checkShellVariable(n *source.Node) {
	written := n.Source()
	if !n.Is(source.String) || !strings.Contains(written, "$") || strings.Contains(written, "{{") || expandedLater(n) {
		return
	}
	match := intent.ShellVariable().FindStringSubmatchIndex(written)
	if match == nil {
		return
	}
	// A bare $NAME in the middle of a word is more likely part of a password.
	isBare := match[4] >= 0
	if isBare && match[0] > 0 && !strings.ContainsRune(`" =:/`, rune(written[match[0]-1])) {
		return
	}
	at := source.Span{File: n.File, Start: n.Start + match[0], End: n.Start + match[1]}
	name := written[max(match[2], match[4]):max(match[3], match[5])]
	placeholder := "{env:" + name + "}"
	f := finding.Finding{
		At:      at,
		Message: fmt.Sprintf("OpenCode does not expand %s, and passes it on as text", at.Source()),
		Advice:  "write " + placeholder,
		Habit:   "shell variable",
	}
	if strings.HasPrefix(at.Source(), "${env:") {
		f.Message = "OpenCode fills in the placeholder but keeps the $ before it"
	}
	switch {
	case slices.Contains([]string{"workspaceFolder", "workspaceRoot", "userHome", "CLAUDE_PROJECT_DIR"}, name):
		f.Advice = "write the path itself, since only another tool sets that variable"
	case !strings.Contains(at.Source(), ":-"): // a placeholder would lose the default
		f.Fix = repair(f.Advice, []source.Edit{{Span: at, New: placeholder}})
	}
	p.Report(f)
}

// nearPlaceholder matches what other tools take for a variable, and a key that is only a variable's name.
var nearPlaceholder = lazy.Regexp(
	`(?:\$\{input:|\{ENV:|\{Env:|\{env\.)([\w-]+)\}|` +
		`^(?:env:|process\.env\.)([A-Z_][A-Z0-9_]+)$|^([A-Z][A-Z0-9_]*_(?:KEY|TOKEN))$`,
)

func (p *Pass) checkNearPlaceholder(n *source.Node) {
	if !isPlain(n) || n.Key == nil {
		return
	}
	if n.Name() != "apiKey" && !strings.Contains(strings.ToLower(n.Text), "env") && !strings.Contains(n.Text, "${input:") {
		return
	}
	match := nearPlaceholder().FindStringSubmatch(n.Text)
	if match == nil || match[3] != "" && (n.Name() != "apiKey" || isSampleKey(n.Text)) {
		return
	}
	p.Report(finding.Finding{
		At:      n.Span,
		Message: fmt.Sprintf("OpenCode does not take %s for a variable, and passes it on as text", match[0]),
		Advice:  fmt.Sprintf("write {env:%s}", cmp.Or(match[1:]...)),
		Habit:   "near placeholder",
	})
}

// expandedLater reports whether something after OpenCode's config reader fills
// in variables: the provider for its address, or the program that is started.
func expandedLater(n *source.Node) bool {
	if n.Name() == "baseURL" || n.Name() == "api" {
		return true
	}
	return n.Parent.Name() == "command" && slices.ContainsFunc(n.Parent.Items, func(word *source.Node) bool {
		startsShell := slices.Contains([]string{"-c", "-lc", "-ic"}, word.Text)
		return startsShell || strings.EqualFold(word.Text, "-command") || strings.HasPrefix(word.Text, "mcp-remote")
	})
}

// inventedServerKeys returns the values that nothing gets, as their key in a server stands for none of OpenCode's.
func inventedServerKeys(layer *opencode.Layer) map[*source.Node]bool {
	values := map[*source.Node]bool{}
	for _, fact := range layer.Facts {
		key, isKey := fact.(*opencode.UnrecognisedKey)
		if !isKey || key.Problem.Meant != "" || key.Problem.Node.Keys()[0] != "mcp" {
			continue
		}
		for n := range key.Problem.Node.All() {
			values[n] = true
		}
	}
	return values
}
