package analyzers

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
)

// This file is the part of invalid-value about servers, formatters and shells that do not start, or never run.

func (p *Pass) checkServers() {
	for _, server := range p.MCPServers() {
		if server.Off {
			continue
		}
		p.checkProgram(server.Setting("command"))
		p.checkAddress(server.Setting("url"))
		p.checkMilliseconds(server.Setting("timeout"))
	}
}

// checkShell finds a shell that is given a flag, for which OpenCode looks as a part of its name.
func (p *Pass) checkShell() {
	shell := p.LastSetting("shell")
	if program, _, hasFlag := strings.Cut(shell.Str(), " -"); hasFlag && isPlain(shell) {
		p.failsLater(shell, "OpenCode takes all of this for the name of one program, and so uses another shell",
			fmt.Sprintf("write %q", program))
	}
}

// checkProgram looks at a command, which OpenCode starts with no shell to split or expand it.
func (p *Pass) checkProgram(command *source.Node) {
	if !command.Is(source.Array) {
		return
	}
	if len(command.Items) == 0 {
		if !command.Incomplete { // a template's action may print the items
			p.failsLater(command, "this command is empty, so nothing starts", "list the program and its arguments")
		}
		return
	}
	program := command.Items[0]
	firstWord, _, hasSpace := strings.Cut(program.Str(), " ")
	variable, _, assigns := strings.Cut(firstWord, "=")
	switch {
	case !isPlain(program):
	case assigns && !strings.ContainsAny(variable, `/\`):
		p.failsLater(program, "OpenCode takes this for the name of a program, and sets no variable",
			"move it to the environment of this entry")
	case hasSpace && !strings.ContainsAny(firstWord, `/\`):
		p.failsLater(program, "OpenCode takes all of this for the name of one program, which it does not find",
			splitIntoItems)
	case strings.HasPrefix(program.Text, "~/"):
		p.failsLater(program, noTilde+", so it does not find this program", writeHome)
	case slices.Contains(plainLaunchers, program.Text):
		p.checkArguments(command.Items[1:])
	}
}

const (
	splitIntoItems = "make each word an item of the list"
	noTilde        = "OpenCode does not expand ~ here"
	writeHome      = "write {env:HOME} in its place"
)

// plainLaunchers are known to hand their arguments to no shell.
var plainLaunchers = []string{"npx", "bunx", "uvx", "node", "bun", "deno", "python", "python3", "uv", "cd", "source"}

func (p *Pass) checkArguments(arguments []*source.Node) {
	isOperator := func(n *source.Node) bool { return slices.Contains([]string{"&&", "||", "|", ";", ">"}, n.Text) }
	if at := slices.IndexFunc(arguments, isOperator); at >= 0 {
		p.failsLater(arguments[at], "OpenCode starts no shell, so this is only an argument of the first program",
			`write ["sh", "-c", "THE WHOLE LINE"]`)
		return
	}
	isSubstitution := func(n *source.Node) bool { return strings.HasPrefix(n.Text, "$(") }
	if at := slices.IndexFunc(arguments, isSubstitution); at >= 0 {
		p.failsLater(arguments[at], "OpenCode starts no shell, so the program gets this text as it is written",
			`write the value itself; "." is the folder that the program starts in`)
		return
	}
	if len(arguments) == 0 || !isPlain(arguments[0]) {
		return
	}
	first := arguments[0]
	flag, _, hasSpace := strings.Cut(first.Text, " ")
	switch {
	case hasSpace && strings.HasPrefix(flag, "-") && !strings.Contains(flag, "="):
		p.failsLater(first, "OpenCode passes all of this as one argument", splitIntoItems)
	case strings.HasPrefix(first.Text, "~/"):
		p.failsLater(first, noTilde+", so the program does not find this file", writeHome)
	}
}

func (p *Pass) checkFileTools() {
	for _, formatter := range p.Formatters() {
		p.checkFileTool(formatter, p.checkFormatter)
	}
	for _, server := range p.LanguageServers() {
		p.checkFileTool(server, p.checkLanguageServer)
	}
}

// checkFileTool looks at the name of a formatter or a language server and, if it is in use, at its settings.
func (p *Pass) checkFileTool(tool opencode.FileTool, checkSettings func(opencode.FileTool)) {
	onlyAdjusts := tool.Setting("command") == nil
	meant := spelling.Closest(tool.Name, tool.BuiltIns)
	switch {
	case p.isShared(tool.Last().Span) || onlyAdjusts && tool.Last().Incomplete:
	case onlyAdjusts && !tool.IsBuiltIn() && meant != "":
		p.failsLater(tool.Last().Key, fmt.Sprintf("OpenCode has no %q built in, so this changes nothing", tool.Name),
			fmt.Sprintf("write %q", meant))
	case !tool.Setting("disabled").IsTrue():
		checkSettings(tool)
	}
}

func (p *Pass) checkCommandAndExtensions(tool opencode.FileTool) {
	p.checkProgram(tool.Setting("command"))
	for _, extension := range tool.Setting("extensions").Elements() {
		p.checkExtension(extension, tool)
	}
}

// checkLanguageServer knows that people empty a server's command to switch it off.
func (p *Pass) checkLanguageServer(server opencode.FileTool) {
	command := server.Setting("command")
	if !command.Is(source.Array) || len(command.Items) > 0 {
		p.checkCommandAndExtensions(server)
		return
	}
	p.Report(finding.Finding{
		At:      command.Span,
		Level:   finding.Note,
		Message: "this command is empty, so the language server does not start",
		Advice:  `to switch it off, write "disabled": true`,
		Detail:  keyPath(command),
	})
}

// foreignFileMarks stand for the file in the commands of editors and other tools.
var foreignFileMarks = []string{"{file}", "${file}", "${FILE}", "$file", "$FILENAME", "$FILE_PATH", "%f", "{}"}

func (p *Pass) checkFormatter(formatter opencode.FileTool) {
	p.checkCommandAndExtensions(formatter)
	for _, argument := range formatter.Setting("command").Elements() {
		if slices.Contains(foreignFileMarks, argument.Text) {
			p.failsLater(argument, "OpenCode puts the file's path only in place of $FILE", `write "$FILE"`)
		}
	}
	for _, key := range []string{"command", "extensions"} {
		// A misspelt key has a finding of its own.
		isSlip := func(n *source.Node) bool { return spelling.Closest(n.Name(), []string{key}) != "" }
		if !formatter.IsBuiltIn() && formatter.Setting(key) == nil && !slices.ContainsFunc(formatter.Last().Items, isSlip) {
			message := fmt.Sprintf("formatter %q is not built in and has no %q, so it never runs", formatter.Name, key)
			f := laterFailure(formatter.Last().Key, message, fmt.Sprintf("give it %q, or remove the entry", key))
			f.Habit = "formatter without " + key
			p.Report(f)
			return
		}
	}
}

// checkExtension knows that OpenCode compares it with a file's name from the last dot on.
func (p *Pass) checkExtension(n *source.Node, tool opencode.FileTool) {
	text := n.Str()
	isFileName := text != strings.ToLower(text) // such as Dockerfile, which OpenCode's own lists have too
	if !isPlain(n) || text == "" || isFileName || text == path.Ext(text) {
		return
	}
	meant := path.Ext("." + text)
	if slices.ContainsFunc(n.Parent.Items, func(other *source.Node) bool { return other.Text == meant }) {
		return
	}
	message := fmt.Sprintf("%q matches no file: OpenCode compares a file's name from its last dot on", text)
	f := laterFailure(n, message, fmt.Sprintf("write %q", meant))
	f.Habit = "extension"
	if strings.Contains(strings.TrimLeft(text, "*."), ".") {
		f.Advice += " if it is to take every such file, or else remove it"
	}
	if p.formatsAlike(tool, meant) {
		f.Level = finding.Note
		f.Advice = fmt.Sprintf("remove it, since another entry runs the same command on %q", meant)
	}
	f.Root = &finding.Root{At: n.Parent.Span, Message: f.Message, Advice: f.Advice}
	p.Report(f)
}

// formatsAlike reports whether some formatter runs a tool's command on the files with an extension.
func (p *Pass) formatsAlike(tool opencode.FileTool, extension string) bool {
	command := tool.Setting("command")
	return command != nil && slices.ContainsFunc(p.Formatters(), func(other opencode.FileTool) bool {
		isIt := func(n *source.Node) bool { return n.Text == extension }
		hasCommand := other.Setting("command") != nil && other.Setting("command").Equal(command)
		return hasCommand && !other.Setting("disabled").IsTrue() &&
			slices.ContainsFunc(other.Setting("extensions").Elements(), isIt)
	})
}
