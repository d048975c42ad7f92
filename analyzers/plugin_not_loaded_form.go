package analyzers

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

// This file is the part of plugin-not-loaded that tells which generation's form a module has.

// checkPluginForm finds a module that is plainly the other generation's, or neither's. A helper module is no plugin.
func (p *Pass) checkPluginForm(e workspace.Entry) {
	if e.Kind != workspace.File {
		return
	}
	file := p.Text(e)
	at, f := p.faultOfForm(file.Text)
	if at == nil && p.Generation == opencode.V1 {
		at, f = faultOfExports(file.Text)
	}
	if at == nil || p.servesAnotherPlugin(e) {
		return
	}
	f.At = source.Span{File: file, Start: at[0], End: at[1]}
	p.Report(f)
}

// faultOfForm returns where a module exports a plugin that does not load, or nil.
func (p *Pass) faultOfForm(text string) ([]int, finding.Finding) {
	if at, cause := formOfNeither(text); at != nil {
		return at, finding.Finding{
			Message: "neither generation loads this plugin: " + cause,
			Advice:  "export a default object with an id and, for V2, a setup function or, for V1, a server function",
			Habit:   cause,
		}
	}
	f := finding.Finding{
		Message: fmt.Sprintf("this plugin is in %s's form, which OpenCode %s does not load",
			p.Generation.Other(), p.Generation),
		Habit: "other generation's plugin",
	}
	var at []int
	if p.Generation == opencode.V1 {
		at = formOfV2Alone(text)
		f.Advice = "add a server function to its default export, or run V2"
	} else {
		at = formOfV1Alone(text)
		f.Advice = "export a default object with an id and a setup function"
		// A plugin's own function is a better place than a helper beside it, or the line that passes it on.
		if at != nil {
			if own := exportsPluginFunction().FindStringIndex(text); own != nil {
				at = own
			}
		}
	}
	if !p.isSureOfGeneration() {
		f.Level = finding.Note
		f.Advice = fmt.Sprintf(`if you run %s, write "host": %q in the settings; else %s`,
			p.Generation.Other(), p.Generation.Other().Name, strings.TrimSuffix(f.Advice, ", or run V2"))
	}
	return at, f
}

// formOfNeither returns where a module exports a default object that is meant as a plugin, and what it lacks.
func formOfNeither(text string) (at []int, cause string) {
	export := defaultExportOf(text)
	switch {
	case export == nil || export.members == "" || export.hasServer():
		return nil, ""
	case export.hasSetup() && !export.hasID():
		return []int{export.start, export.end}, "its default export has no id"
	case !export.hasSetup() && export.hasHook():
		return []int{export.start, export.end}, "its default export is the hooks themselves"
	default:
		return nil, ""
	}
}

// formOfV2Alone returns where a module exports a plugin that only V2 loads, or nil. Beside such an
// object, V1 loads no exported function either.
func formOfV2Alone(text string) []int {
	if !strings.Contains(text, "setup") && !strings.Contains(text, "effect") {
		return nil
	}
	if export := defaultExportOf(text); export != nil && export.hasSetup() && !export.hasServer() {
		return []int{export.start, export.end}
	}
	return nil
}

// formOfV1Alone returns where a module exports a plugin that only V1 loads, or nil.
func formOfV1Alone(text string) []int {
	export := defaultExportOf(text)
	if export == nil {
		return namedPluginIn(text)
	}
	switch {
	case export.isFunction:
		return []int{export.start, export.end}
	case export.members == "" || export.hasSetup():
		return nil
	case export.hasServer() || export.isCommonJS && hasSignOfV1(text):
		return []int{export.start, export.end}
	default:
		return namedPluginIn(text)
	}
}

// namedPluginIn returns where a module exports a V1 plugin by name, or nil.
func namedPluginIn(text string) []int {
	if !hasSignOfV1(text) {
		return nil
	}
	if at := exportsFunction().FindStringIndex(text); at != nil {
		return at
	}
	return exportsList().FindStringIndex(text)
}

// takesContextOfV1 matches a function that picks from what V1 hands to a plugin.
var takesContextOfV1 = lazy.Regexp(`async (?:function ?[\w$]* ?)?` +
	`\(\{\s*(?:\$|project|client|directory|worktree)\s*[,}]`)

// hasSignOfV1 tells a plugin from a helper that exports functions too: it has V1's types or context, or returns hooks.
func hasSignOfV1(text string) bool {
	signs := []string{
		"@opencode-ai/plugin", "tool.execute.", `"chat.`, `'chat.`, "shell.env\"", "shell.env'",
		"permission.ask", "event: async", "async event(",
	}
	return words.HasAnyPart(text, signs...) || returnsHooks().MatchString(text) || takesContextOfV1().MatchString(text)
}

var (
	returnsHooks = lazy.Regexp(`async \([^()]*\) => \(\{|\{\s*event:`)
	hasV2Entry   = lazy.Regexp(`\b(?:setup|effect)\b\s*[:(,}]`)
)

// servesAnotherPlugin reports whether a file is imported as a helper, or by a plugin that may adapt it.
func (p *Pass) servesAnotherPlugin(e workspace.Entry) bool {
	mayBeHelper := p.Generation == opencode.V1 || !hasSignOfV1(p.Text(e).Text)
	stem := "./" + strings.TrimSuffix(e.Name, path.Ext(e.Name))
	names := []string{"/" + e.Name + `"`, "/" + e.Name + "'", stem + `"`, stem + "'", stem + ".js"}
	return slices.ContainsFunc(p.FilesIn("plugin", "plugins"), func(other workspace.Entry) bool {
		isTest := strings.Contains(other.Name, ".test.") || strings.Contains(other.Name, ".spec.")
		if !isModule(other) || isTest || other.Real == e.Real {
			return false
		}
		text := p.Text(other).Text
		return words.HasAnyPart(text, names...) && (mayBeHelper || hasV2Entry().MatchString(text))
	})
}
