package migrate

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/analyzers"
	"ocvet/internal/migrate/outline"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// converter rewrites the files that a stage is the first to load.
type converter struct {
	*migration
	*carrier
	// layer and file are the one in hand.
	layer *opencode.Layer
	file  *file
	// rules are the layer's, by the object or the agent that holds them.
	rules map[*source.Node][]*opencode.Rule
	// replaced holds the rules that another of the same folder always replaces.
	replaced map[*opencode.Rule]bool
}

// convertStage converts the stage's files, and settles whether it is pending.
func (m *migration) convertStage(s *stage) {
	if len(s.v1.Layers) == 0 && !s.v1.Live() {
		return
	}
	if fatal := s.v1.Fatal(); fatal != nil && !s.mixed() {
		m.obstruct(fatal.Place(), analyzers.Cause(fatal), "mend this first: there is no V1 behaviour to keep")
		return
	}
	c := &converter{migration: m, carrier: newCarrier(s, s.asIs), replaced: replacedRules(s.v1)}
	s.pending = !s.mixed()
	for _, layer := range s.v1.Layers {
		if s.isMigrated(layer) || layer.Kind == opencode.CommandFile {
			continue
		}
		if m.converted[layer.Doc.File.Real] == nil {
			c.convert(layer)
		}
		// A stage whose own files are V2's has no V1 past, whatever it inherits.
		counts := s.owns(layer) || !s.hasMigratedFolder()
		s.pending = s.pending || counts && m.needsMigration(s, layer)
	}
	c.moveOldConfig()
	if s.pending {
		m.remarks = append(m.remarks, c.surroundings()...)
	}
}

// needsMigration reports whether a file among V2's is still written for V1.
func (m *migration) needsMigration(s *stage, layer *opencode.Layer) bool {
	f := m.converted[layer.Doc.File.Real]
	agent := s.asIs.Agent(layer.ID)
	return f != nil && (f.changed() || agent != nil && !agent.BuiltIn && agent.ModeAt.File == nil)
}

func (c *converter) convert(layer *opencode.Layer) {
	hasNoSettings := layer.Doc.Err == nil && !layer.Doc.Root.Is(source.Object) || len(layer.Declarations) == 0
	if layer.Doc.File.Real == "" || !layer.IsConfig() && hasNoSettings {
		return
	}
	wasRead := layer.Doc.Err != nil && layer.Doc.Err.Checked()
	if layer.IsConfig() && wasRead && strings.TrimPrefix(layer.Doc.File.Text, source.BOM) == "" {
		c.fill(layer)
		return
	}
	c.layer = layer
	c.file = c.open(layer)
	c.rules = rulesByHolder(layer)
	switch {
	case c.file == nil && layer.IsConfig():
		c.obstructConfig()
	case c.file == nil:
		c.note(layer.Doc.File.Start(), "this agent stays in V1's dialect, which V2 still reads: "+
			"its frontmatter has template actions, YAML aliases or a fault")
	case layer.IsConfig():
		c.convertConfig()
	default:
		c.convertAgentFile()
	}
}

const portByHand = "install it, run ocvet migrate --live --diff, and make the same edits here by hand"

func (c *converter) obstructConfig() {
	doc := c.layer.Doc
	switch {
	case doc.Err != nil && doc.Err.Checked():
		c.obstruct(doc.Err.At, "this config does not parse", "mend it first; ocvet check says how")
	case doc.Err != nil:
		c.obstruct(doc.Err.At, "this config cannot be read from here", "run ocvet migrate --live where it is installed")
	default:
		c.obstructLogic(doc.Root)
	}
}

// obstructLogic records that the shape of a value depends on what cannot be seen.
func (c *converter) obstructLogic(value *source.Node) {
	at := value.Head()
	if inside := slices.IndexFunc(c.layer.Doc.Actions, value.Holds); inside >= 0 {
		at = c.layer.Doc.Actions[inside]
	}
	if at.File.Template {
		c.obstruct(at, "a template's logic decides what this config says, so it cannot be rewritten", portByHand)
	} else {
		c.obstruct(at, "a placeholder decides what this part says, so it cannot be rewritten", "write the value out")
	}
}

func (m *migration) obstruct(at source.Span, message, advice string) {
	m.obstacles = append(m.obstacles, remark{kind: Manual, subject: "file", at: at, message: message, advice: advice})
}

func (m *migration) note(at source.Span, message string) {
	m.remarks = append(m.remarks, remark{kind: note, at: at, message: message})
}

// retire turns a setting that V2 does not have into a comment, and lists it.
func (c *converter) retire(entry *outline.Entry, kind Kind, advice string) {
	if entry == nil {
		return
	}
	path := entry.Node.Path()
	c.remarks = append(c.remarks, remark{
		kind: kind, subject: "setting", at: entry.From, request: settingRequest(path),
		message: fmt.Sprintf("V2 has no setting %s", path), advice: advice,
	})
	entry.Retire(notOnV2)
}

// renameAll renames the members that are there. A new name may be a path with dots.
func renameAll(object *outline.Entry, names map[string]string) {
	renames := func(member *source.Node) bool { return names[member.Name()] != "" }
	if object == nil || object.Node != nil && !slices.ContainsFunc(object.Node.Entries(), renames) {
		return
	}
	for _, member := range object.Children() {
		if name := names[member.Name]; name != "" {
			member.Rename(strings.Split(name, ".")...)
		}
	}
}
