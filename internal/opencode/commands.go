package opencode

import (
	"ocvet/internal/source"
)

// Command is a slash command that loads.
type Command struct {
	Name  string
	Layer *Layer
	// Entry holds its settings. In a config these include the template; in
	// Markdown that is the file's body, and the entry may be nil.
	Entry *source.Node
}

// Commands returns the commands that the files declare. A later one replaces an earlier one of its name.
func (s *Setup) Commands() []Command {
	var commands []Command
	for _, declared := range byName(s.Layers, (*Layer).Commands, func(c Command) string { return c.Name }) {
		commands = append(commands, declared[len(declared)-1])
	}
	return commands
}

// Commands returns the commands that one file declares.
func (l *Layer) Commands() []Command {
	if l.Kind == CommandFile {
		isRejected := l.Doc.Root.Is(source.Object) && l.Kept(l.Doc.Root) == nil
		if isRejected || !l.generation.takesFrontmatter(l.Doc) {
			return nil
		}
		return []Command{{Name: l.generation.nameOf(l), Layer: l, Entry: l.Doc.Root}}
	}
	var commands []Command
	for _, entry := range l.inEitherDialect("command") {
		// Within a file, each generation prefers its own key.
		isTwin := entry.Parent.Name() == "commands" && l.Setting("command", entry.Key.Text) != nil
		if !isTwin || !l.generation.MergesByKey {
			commands = append(commands, Command{Name: entry.Name(), Layer: l, Entry: entry})
		}
	}
	return commands
}
