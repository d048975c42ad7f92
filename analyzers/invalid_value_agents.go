package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/words"
)

// This file is the part of invalid-value about agents and commands that load, and cannot be used as meant.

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
	canBeTalkedTo := func(agent *opencode.Agent) bool { return agent.CanStart() && agent.ID != "plan" }
	if build == nil {
		p.checkForAnyPrimaryAgent()
		return
	}
	if build.Mode != opencode.Subagent || slices.ContainsFunc(p.Agents, canBeTalkedTo) {
		return
	}
	p.Report(finding.Finding{
		At:      build.ModeAt,
		Level:   finding.Warning,
		Message: `this makes the built-in agent "build" a subagent, which leaves no primary agent that may edit files`,
		Advice:  `give your agent another name, or name a primary agent of yours in "default_agent"`,
	})
}

// checkForAnyPrimaryAgent finds a setup that has switched off build, and every other agent to start with.
func (p *Pass) checkForAnyPrimaryAgent() {
	at := p.DisabledAt["build"]
	if at.File == nil || p.isShared(at) || slices.ContainsFunc(p.Agents, (*opencode.Agent).CanStart) {
		return
	}
	p.Report(p.unlessPluginsCould(finding.Finding{
		At:      at,
		Message: "this leaves no primary agent, so no session can start",
		Advice:  `keep "build" or "plan", or give an agent of yours the mode "primary"`,
	}))
}

func (p *Pass) checkSampling(layer *opencode.Layer) {
	for _, d := range layer.Declarations {
		if d.Legacy {
			p.checkAtMost(d.Entry.Get("temperature"), 2)
			p.checkAtMost(d.Entry.Get("top_p"), 1)
		}
	}
}

// checkAtMost looks at a number that OpenCode hands to the provider as it is.
func (p *Pass) checkAtMost(n *source.Node, most float64) {
	if value, ok := n.Float(); ok && (value < 0 || value > most) {
		p.failsLater(n, fmt.Sprintf("OpenCode passes this %s on, and providers refuse it", n.Name()),
			fmt.Sprintf("write a number from 0 to %g", most))
	}
}

// checkTemplates finds what Gemini CLI and Copilot fill in for a command's arguments.
func (p *Pass) checkTemplates(layer *opencode.Layer) {
	for _, command := range layer.Commands() {
		template := p.templateOf(command)
		text := template.Source()
		if layer.Entry.Template || !words.HasAnyPart(text, "{{args}}", "${input:") || strings.Contains(text, "$ARGUMENTS") {
			continue
		}
		if match := foreignArguments().FindStringSubmatchIndex(text); match != nil {
			at := []int{max(match[2], match[4]), max(match[3], match[5])}
			p.Report(finding.Finding{
				At:      source.Span{File: template.File, Start: template.Start + at[0], End: template.Start + at[1]},
				Level:   finding.Warning,
				Message: "OpenCode does not fill in " + text[at[0]:at[1]] + ", and passes it on as text",
				Advice:  "write $ARGUMENTS",
				Habit:   "foreign placeholder",
			})
		}
	}
}

// foreignArguments leaves out an input in quotes, which is likely an example of VS Code's settings.
var foreignArguments = lazy.Regexp(`(\{\{args\}\})|\s(\$\{input:[^}\n]{1,80}\})`)

func (p *Pass) templateOf(command opencode.Command) source.Span {
	if template := command.Entry.Get("template"); template != nil && !template.YAML {
		return template.Span
	}
	return p.Text(command.Layer.Entry).Whole()
}
