// Package assist works out what an editor shows and offers at a place in a file
// that is being typed, from the same setups and proofs as the commands.
package assist

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/session"
	"ocvet/internal/settings"
	"ocvet/internal/source"
)

// Cursor is a place in an open file.
type Cursor struct {
	// Session holds the text in Unsaved, which is by real path.
	Session *session.Session
	Unsaved map[string]string
	// Findings are those of the session.
	Findings []*finding.Finding
	// Path is the file's real path, and Offset a place in its text.
	Path   string
	Offset int
}

func (c *Cursor) text() string { return c.Unsaved[c.Path] }

func (c *Cursor) inSettings() bool { return filepath.Base(c.Path) == settings.FileName }

func (c *Cursor) syntax() syntax { return syntaxOf(c.Path) }

// setups returns those that load the file as a config, an agent or a command.
func (c *Cursor) setups() []*opencode.Setup {
	lacksFile := func(setup *opencode.Setup) bool { return c.layerIn(setup) == nil }
	return slices.DeleteFunc(slices.Clone(c.Session.Setups), lacksFile)
}

func (c *Cursor) layerIn(setup *opencode.Setup) *opencode.Layer {
	for _, layer := range setup.Layers {
		if layer.Entry.Real == c.Path {
			return layer
		}
	}
	return nil
}

// readable returns the cursor in a text that parses: its own, or else one in which
// what is half typed is left out. If there is none, it returns the cursor as it is.
func (c *Cursor) readable() *Cursor {
	text, mended := c.syntax().mend(c.text())
	if !mended || text == c.text() {
		return c
	}
	next, err := c.with(text)
	if err != nil {
		return c
	}
	// Mending keeps each line's number.
	lineStart := strings.LastIndexByte(c.text()[:c.Offset], '\n') + 1
	lines := strings.SplitAfter(text, "\n")
	line := min(strings.Count(c.text()[:lineStart], "\n"), len(lines)-1)
	next.Offset = len(strings.Join(lines[:line], "")) + min(c.Offset-lineStart, len(lines[line]))
	return next
}

// with returns the cursor as it would be with another text in its file.
func (c *Cursor) with(text string) (*Cursor, error) {
	next := *c
	next.Unsaved = maps.Clone(c.Unsaved)
	next.Unsaved[c.Path] = text
	var err error
	next.Session, err = c.Session.Reopen(next.Unsaved)
	return &next, err
}

func (c *Cursor) isIn(span source.Span) bool {
	return span.File != nil && span.File.Real == c.Path && span.Start <= c.Offset && c.Offset <= span.End
}
