package assist

import (
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// ChoiceKind says what a choice is.
type ChoiceKind uint8

// The kinds of choice.
const (
	Key ChoiceKind = iota
	// Word is one of the few values that a key takes, such as an effect.
	Word
	Action
	Skill
	Agent
)

// Choice is something that can be written at the cursor.
type Choice struct {
	Kind  ChoiceKind
	Label string
	// Text is the label with any quotes that it needs there.
	Text string
}

// Completion is the choices at the cursor, and the bytes that one replaces.
type Completion struct {
	Start, End int
	Choices    []Choice
}

// Complete lists what can be written at the cursor, for the setup's generation.
func (c *Cursor) Complete() Completion {
	w, found := c.wordAtCursor()
	if !found {
		return Completion{}
	}
	setups, slot := c.readable().slotOf(w)
	completion := Completion{Start: w.start, End: w.end}
	offer := func(kind ChoiceKind, labels []string) {
		for _, label := range slices.Compact(slices.Sorted(slices.Values(labels))) {
			if isWritten := w.isKey && w.node.Parent.Get(label) != nil; !isWritten {
				choice := Choice{Kind: kind, Label: label, Text: c.spell(label, w)}
				completion.Choices = append(completion.Choices, choice)
			}
		}
	}
	offer(Key, slot.Keys)
	offer(Word, slot.Words)
	offer(namesIn(setups, slot.Names))
	return completion
}

func namesIn(setups []*opencode.Setup, naming opencode.Naming) (ChoiceKind, []string) {
	var kind ChoiceKind
	var names []string
	for _, setup := range setups {
		switch naming {
		case opencode.NamesActions:
			kind = Action
			names = slices.Concat(names, setup.Generation.Actions, setup.Tools)
			for _, server := range setup.MCPServers() {
				names = append(names, opencode.ToolPrefix(server.Name)+"*")
			}
		case opencode.NamesAgents:
			kind = Agent
			names = append(names, setup.AgentIDs()...)
		case opencode.NamesSkills:
			kind = Skill
			names = append(names, setup.Skills.IDs()...)
		}
	}
	return kind, names
}

// spell writes a label so that it is read back as the same text.
func (c *Cursor) spell(label string, w word) string {
	quoted := source.Quote(label)
	isPlain := label != "" && strings.Trim(label, "abcdefghijklmnopqrstuvwxyz_-") == "" && label[0] != '-'
	switch {
	case w.quoted && c.text()[w.start-1] == '\'':
		return strings.ReplaceAll(label, "'", "''")
	case w.quoted:
		return quoted[1 : len(quoted)-1]
	case isPlain && c.syntax() == frontmatterSyntax:
		return label
	default:
		return quoted
	}
}
