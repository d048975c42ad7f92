package analyzers

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// This file is the part of bad-substitution about the script of a local MCP server.

// checkServerScript knows that a server starts in the folder of the session, wherever its config is.
func (p *Pass) checkServerScript(server opencode.Server) {
	script := scriptOf(server.Setting("command"))
	if server.Off || server.Setting("cwd") != nil || !isPlain(script) || strings.HasPrefix(script.Text, "~") {
		return
	}
	if !p.canFollow(script) || p.Instructions(script.Text).Kind != workspace.Missing {
		return
	}
	switch {
	case !p.isForProjects(p.LayerOf(script.File), script.Text):
		p.Report(p.missingScript(script, server.Name))
	case p.InGlobalFolder(script.Text):
		f := besideGlobalConfig(script)
		f.Advice = fmt.Sprintf("write %q", path.Join("{env:HOME}/.config/opencode", script.Text))
		p.Report(f)
	}
}

func (p *Pass) missingScript(script *source.Node, server string) finding.Finding {
	f := p.notThere(script, "script")
	f.Message = fmt.Sprintf("the script %q is not there, so server %q does not start", script.Text, server)
	f.Advice = "create it or correct the path, which starts from the folder of the session"
	if fromTop := path.Join(".opencode", script.Text); p.Instructions(fromTop).Kind == workspace.File {
		f.Level = finding.Warning
		f.Advice = fmt.Sprintf("write %q, since the path starts from the folder of the session", fromTop)
	}
	return f
}

var (
	// scriptRunners are the words that may stand before a script without moving to another folder.
	scriptRunners = []string{
		"node", "bun", "deno", "python", "python3", "ruby", "sh", "bash", "uv", "npx", "tsx", "run", "-y", "-u",
	}
	scriptExtensions = []string{".js", ".mjs", ".cjs", ".ts", ".py", ".rb", ".sh"}
)

// scriptOf returns the item of a command that is the path of the script which it runs, or nil.
func scriptOf(command *source.Node) *source.Node {
	for i, word := range command.Elements() {
		if slices.Contains(scriptRunners, word.Text) {
			continue
		}
		// A program with no slash is looked for on the PATH, and npx may be given a package such as "x.js".
		mayBeName := i == 0 || command.Items[0].Text == "npx"
		isPath := !strings.HasPrefix(word.Text, "@") && (!mayBeName || strings.Contains(word.Text, "/"))
		if isPath && !strings.ContainsAny(word.Text, " :") && slices.Contains(scriptExtensions, path.Ext(word.Text)) {
			return word
		}
		break
	}
	return nil
}
