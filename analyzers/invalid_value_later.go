package analyzers

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// This file is the part of invalid-value about values that load, and fail only when they are used.

// failsLater reports such a value. OpenCode starts with it, so it is a warning.
func (p *Pass) failsLater(n *source.Node, message, advice string) {
	p.Report(finding.Finding{At: n.Span, Level: finding.Warning, Message: message, Advice: advice, Detail: keyPath(n)})
}

// isShared reports whether a smaller setup has judged a place's file. In this one, a
// project may have switched off on purpose what that sound file relies on.
func (p *Pass) isShared(at source.Span) bool {
	return slices.ContainsFunc(p.Layers, func(layer *opencode.Layer) bool {
		return layer.Doc.File == at.File && !slices.Contains(p.freshLayers, layer)
	})
}

// isPlain reports whether a value is text that is written out.
func isPlain(n *source.Node) bool { return n.Is(source.String) && !n.Substituted && !n.Unknown }

func (p *Pass) checkDefaultAgent() {
	name := p.DefaultAgent
	agent := p.Declared(name.Str())
	switch {
	case name == nil:
		p.checkBuildAgent()
	case !isPlain(name) || p.isShared(name.Span):
	case agent == nil: // unknown-agent says so
	case agent.Mode == opencode.Subagent:
		p.failsLater(name, fmt.Sprintf("%q is a subagent, so no session can start with it", name.Text),
			`name a primary agent, or give this one the mode "all"`)
	case agent.Hidden:
		p.failsLater(name, fmt.Sprintf("%q is hidden, so no session can start with it", name.Text),
			"name another agent, or show this one")
	}
}

// checkBuildAgent finds a file that takes away the only agent to work with, most likely by having its name.
func (p *Pass) checkBuildAgent() {
	build := p.Agent("build")
	canBeTalkedTo := func(agent *opencode.Agent) bool {
		return agent.Mode != opencode.Subagent && !agent.Hidden && agent.ID != "plan"
	}
	if build == nil || build.Mode != opencode.Subagent || slices.ContainsFunc(p.Agents, canBeTalkedTo) {
		return
	}
	p.Report(finding.Finding{
		At:      build.ModeAt,
		Level:   finding.Warning,
		Message: `this makes the built-in agent "build" a subagent, which leaves no primary agent that may edit files`,
		Advice:  `give your agent another name, or name a primary agent of yours in "default_agent"`,
	})
}

func (p *Pass) checkServers() {
	for _, server := range p.MCPServers() {
		if server.Off() {
			continue
		}
		p.checkProgram(server.Setting("command"))
		p.checkAddress(server.Setting("url"))
		p.checkMilliseconds(server.Setting("timeout"))
	}
}

// checkProgram looks at a command, which OpenCode starts with no shell to split or expand it.
func (p *Pass) checkProgram(command *source.Node) {
	if !command.Is(source.Array) {
		return
	}
	if len(command.Items) == 0 {
		p.failsLater(command, "this command is empty, so nothing starts", "list the program and its arguments")
		return
	}
	program := command.Items[0]
	firstWord, _, hasSpace := strings.Cut(program.Str(), " ")
	switch {
	case !isPlain(program):
	case hasSpace && !strings.ContainsAny(firstWord, `/\`):
		p.failsLater(program, "OpenCode takes all of this for the name of one program, which it does not find",
			"make each word an item of the list")
	case strings.HasPrefix(program.Text, "~/"):
		p.failsLater(program, "OpenCode does not expand ~ here, so it does not find this program",
			"write {env:HOME} in its place")
	}
}

func (p *Pass) checkAddress(address *source.Node) {
	text := address.Str()
	if isPlain(address) && text != "" && !strings.Contains(text, "://") && !strings.Contains(text, "$") {
		p.failsLater(address, "this address has no scheme, so OpenCode cannot connect to it",
			"start it with https:// or http://")
	}
}

// checkMilliseconds finds a timeout that was meant in seconds, as other tools have it.
func (p *Pass) checkMilliseconds(timeout *source.Node) {
	const longestInSeconds = 600
	if !timeout.Is(source.Number) {
		return
	}
	if value, err := strconv.Atoi(timeout.Text); err == nil && value <= longestInSeconds {
		p.failsLater(timeout, fmt.Sprintf("this timeout is in milliseconds, so OpenCode gives up after %d ms", value),
			fmt.Sprintf("for %d seconds, write %d", value, value*1000))
	}
}

// checkFileTools looks at the formatters and language servers of a config.
func (p *Pass) checkFileTools(layer *opencode.Layer) {
	for _, tool := range slices.Concat(layer.KeptIn(layer.Setting("formatter")), layer.KeptIn(layer.Setting("lsp"))) {
		if tool.Get("disabled").IsTrue() {
			continue
		}
		p.checkProgram(tool.Get("command"))
		for _, extension := range tool.Get("extensions").Elements() {
			p.checkExtension(extension)
		}
	}
}

// checkExtension knows that OpenCode compares it with a file's name from the last dot on.
func (p *Pass) checkExtension(n *source.Node) {
	text := n.Str()
	isFileName := text != strings.ToLower(text) // such as Dockerfile, which OpenCode's own lists have too
	if !isPlain(n) || text == "" || isFileName || text == path.Ext(text) {
		return
	}
	meant := path.Ext("." + text)
	if slices.ContainsFunc(n.Parent.Items, func(other *source.Node) bool { return other.Text == meant }) {
		return
	}
	p.failsLater(n, fmt.Sprintf("%q matches no file: OpenCode compares a file's name from its last dot on", text),
		fmt.Sprintf("write %q", meant))
}
