package inventory

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// This file lists what slash commands run and read before any model sees them.

func (l *lister) commands() {
	for _, command := range l.Commands() {
		if !command.Layer.IsConfig() {
			l.commandFile(command.Name, command.Layer.Entry)
		} else if template := command.Entry.Get("template"); template != nil {
			l.templateInConfig(command.Name, template)
		}
	}
	l.addUnseen(Command, l.setting("command", "commands"))
	for _, layer := range l.Layers {
		if layer.Kind == opencode.CommandFile && !layer.Parsed() && !layer.Doc.Err.Checked() {
			l.addFile(Command, layer.ID, layer.Entry).Unseen = true
		}
	}
	if shell := l.setting("shell").last(); shell != nil {
		entry := l.addValue(Command, "shell", shell)
		entry.code = func() string { return l.codeNamedIn([]string{shell.Written()}) }
	}
}

func (l *lister) templateInConfig(name string, template *source.Node) {
	asWritten := l.templateUses(written(template))
	for _, use := range asWritten {
		l.addUse(name, use.text, template.Span)
	}
	if !template.Substituted {
		return
	}
	// What a placeholder brings is never shown, so the template stands for it.
	var brought []string
	for _, use := range l.templateUses(template.Text) {
		brought = append(brought, use.text)
	}
	unseen := template.Unknown && strings.Contains(written(template), "{file:")
	if unseen || len(brought) > len(asWritten) {
		entry := l.add(Command, name, written(template), template.Span)
		entry.target = strings.Join(slices.Sorted(slices.Values(brought)), "\n")
		entry.Unseen = unseen
	}
}

func (l *lister) commandFile(name string, file workspace.Entry) {
	whole, err := l.Read(file)
	if err != nil {
		l.addFile(Command, name, file).Unseen = true
		return
	}
	l.templateInFile(name, whole, l.templateUses)
}

// templateInFile lists what usesIn finds in the body of a Markdown file.
func (l *lister) templateInFile(name string, whole *source.File, usesIn func(string) []templateUse) {
	body := 0
	if end, complete := source.FrontmatterEnd(whole.Text); complete && strings.Contains(whole.Text[:end], "\n---") {
		body = end
	}
	for _, use := range usesIn(whole.Text[body:]) {
		start := body + use.offset
		l.addUse(name, use.text, source.Span{File: whole, Start: start, End: start + len(use.text)})
	}
}

// templateUse is a shell line or an @file, and where it starts in its template.
type templateUse struct {
	text   string
	offset int
}

func (l *lister) templateUses(template string) []templateUse {
	return append(shellLinesIn(template), l.filesNamedIn(template)...)
}

func shellLinesIn(template string) []templateUse {
	var uses []templateUse
	for offset, line := range source.ShellLines(template) {
		uses = append(uses, templateUse{text: line, offset: offset})
	}
	return uses
}

func (l *lister) filesNamedIn(template string) []templateUse {
	return slices.DeleteFunc(mentionsIn(template), func(use templateUse) bool { return !l.mayNameFile(use.text[1:]) })
}

// mentionsIn returns each @name that starts a word. It ends before a space, a backtick, a comma or a full stop.
func mentionsIn(template string) []templateUse {
	var uses []templateUse
	for at := 0; ; {
		skipped := strings.IndexByte(template[at:], '@')
		if skipped < 0 {
			return uses
		}
		at += skipped
		if at > 0 && joinsWord(template[at-1]) {
			at++
			continue
		}
		word := template[at:]
		if end := strings.IndexAny(word, " \t\r\n\f`,"); end >= 0 {
			word = word[:end]
		}
		uses = append(uses, templateUse{text: strings.TrimRight(word, "."), offset: at})
		at += len(word)
	}
}

func joinsWord(c byte) bool {
	return c == '`' || c == '_' || c < utf8.RuneSelf && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)))
}

// mayNameFile tells a path from a mention of a person or an agent.
func (l *lister) mayNameFile(name string) bool {
	if name == "" || l.Knows(name) {
		return false
	}
	return strings.ContainsAny(name, "./~$") || l.Find(name).Kind == workspace.File
}

func (l *lister) addUse(name, text string, at source.Span) {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	entry := l.add(Command, name, text, at)
	if !strings.HasPrefix(text, "@") {
		entry.Downloads = l.downloadsOf([]string{text})
		entry.code = func() string { return l.codeNamedIn([]string{text}) }
	}
}
