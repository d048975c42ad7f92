package prove

import (
	"path"
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// doubtGaps records each file in which something has changed that cannot be seen, on either side.
func (c *comparison) doubtGaps() {
	doubted := map[string]bool{}
	doubt := func(kind DoubtKind, s, other *opencode.Setup) {
		for _, gap := range gapsOnlyIn(s, other) {
			if file := pathInTree(s, gap.Place().File); !doubted[file] {
				doubted[file] = true
				c.Doubts = append(c.Doubts, Doubt{Kind: kind, At: gap.Place(), Fact: gap})
			}
		}
	}
	doubt(DoubtUnseenChange, c.after, c.before)
	// An old gap may have held restrictions.
	doubt(DoubtUnseenBefore, c.before, c.after)
}

// dropUnread takes back the changes that only seem to be there because a file
// could not be read on one side. That file has a doubt.
func (c *comparison) dropUnread() {
	unread := map[string]bool{}
	for _, s := range []*opencode.Setup{c.before, c.after} {
		for _, gap := range s.Gaps() {
			if _, isWhole := gap.(*opencode.Unread); isWhole {
				unread[pathInTree(s, gap.Place().File)] = true
			}
		}
	}
	c.Changes = slices.DeleteFunc(c.Changes, func(change Change) bool {
		file := change.At.File
		return file != nil && (unread[pathInTree(c.before, file)] || unread[pathInTree(c.after, file)])
	})
}

func gapsOnlyIn(s, other *opencode.Setup) []opencode.Fact {
	shared := map[gapKey]bool{}
	templates := templatedTexts{}
	for _, gap := range other.Gaps() {
		shared[keyOfGap(other, gap, templates)] = showsChanges(gap)
	}
	return slices.DeleteFunc(s.Gaps(), func(gap opencode.Fact) bool { return shared[keyOfGap(s, gap, templates)] })
}

// showsChanges reports whether a gap's key changes when what it hides does. It does
// not for a file of which nothing was read, such as one that is too large.
func showsChanges(gap opencode.Fact) bool {
	switch gap := gap.(type) {
	case *opencode.Unread:
		return gap.Err.Kind == source.Unknowable || gap.At.File.Text != ""
	case *opencode.TooManyAgents:
		return false
	default:
		return true
	}
}

// gapKey is all that can be seen of a gap.
type gapKey struct{ path, agentID, text, behind string }

// templatedTexts remembers what of each template depends on its data, since one may have many gaps.
type templatedTexts map[*source.File]string

func keyOfGap(s *opencode.Setup, gap opencode.Fact, templates templatedTexts) gapKey {
	key := keyOfPlace(s, gap.Place())
	key.agentID = gap.AgentID()
	file := gap.Place().File
	part, isPart := gap.(*opencode.Unseen)
	switch {
	case !isPart:
		key.text = file.Text
	case file.Template && part.What != opencode.MaybeInstalled:
		key.text = lazy.Remember(templates, file, func() string { return s.LayerOf(file).TemplatedText() })
	}
	return key
}

func keyOfPlace(s *opencode.Setup, at source.Span) gapKey {
	file := at.File
	key := gapKey{path: pathInTree(s, file), text: at.Source(), behind: s.Tree().Unseen(file.Real)}
	// Any of a template's text may depend on its data.
	if file.Template {
		key.text = file.Text
	}
	return key
}

// doubtUnreadSkills records each new or changed place that may hold any skills,
// such as a submodule that is not checked out.
func (c *comparison) doubtUnreadSkills() {
	known := map[gapKey]bool{}
	for _, unread := range c.before.Skills.Unread() {
		known[keyOfPlace(c.before, unread.At)] = true
	}
	for _, unread := range c.after.Skills.Unread() {
		if unread.At.File.Text == "" && !known[keyOfPlace(c.after, unread.At)] {
			c.Doubts = append(c.Doubts, Doubt{Kind: DoubtUnseenSkills, At: unread.At})
		}
	}
}

// doubtTargets records each {file:} that hides rules and whose file has changed.
// Such a file can be in the repository, and yet not be read: it is a template,
// say, or is named from the home folder.
func (c *comparison) doubtTargets() {
	type site struct{ file, placeholder string }
	old := map[site]string{}
	for _, target := range unreadTargets(c.before) {
		old[site{file: pathInTree(c.before, target.at.File), placeholder: target.at.Source()}] = target.contents
	}
	for _, target := range unreadTargets(c.after) {
		contents, wasThere := old[site{file: pathInTree(c.after, target.at.File), placeholder: target.at.Source()}]
		if wasThere && contents != target.contents {
			c.Doubts = append(c.Doubts, Doubt{Kind: DoubtTargetChanged, At: target.at})
		}
	}
}

// unreadTarget is a {file:} whose value is not known, and what the repository has for it.
type unreadTarget struct {
	at       source.Span
	contents string
}

func unreadTargets(s *opencode.Setup) []unreadTarget {
	var targets []unreadTarget
	for _, layer := range s.Layers {
		for _, placeholder := range layer.Doc.Placeholders {
			if placeholder.IsFile && placeholder.State != source.Found && hidesRules(s, layer, placeholder.Span) {
				name := strings.TrimSuffix(strings.TrimPrefix(placeholder.Source(), "{file:"), "}")
				contents := contentsOf(s.Tree(), installedAs(s, layer, name))
				targets = append(targets, unreadTarget{at: placeholder.Span, contents: contents})
			}
		}
	}
	return targets
}

// hidesRules tells a placeholder in a rule or a gap from one in a prompt or a key.
func hidesRules(s *opencode.Setup, layer *opencode.Layer, at source.Span) bool {
	touches := func(other source.Span) bool {
		return other.File == at.File && other.Start <= at.End && at.Start <= other.End
	}
	inRule := func(rule *opencode.Rule) bool { return rule.Unknown && touches(rule.At()) }
	inGap := func(gap opencode.Fact) bool { return touches(gap.Place()) }
	return slices.ContainsFunc(layer.Rules, inRule) || slices.ContainsFunc(s.Gaps(), inGap)
}

// installedAs returns the entries that may become the file which a layer names.
func installedAs(s *opencode.Setup, layer *opencode.Layer, name string) []workspace.Entry {
	tree := s.Tree()
	fromHome, inHome := strings.CutPrefix(name, "~/")
	if !inHome {
		return []workspace.Entry{tree.Find(layer.Entry, path.Join("..", name))}
	}
	var entries []workspace.Entry
	for _, home := range s.SearchPath.Homes {
		entries = append(entries, tree.Find(home, fromHome))
	}
	if fromGlobal, inGlobal := strings.CutPrefix(fromHome, ".config/opencode/"); inGlobal {
		for _, global := range s.SearchPath.Globals {
			entries = append(entries, tree.Find(global, fromGlobal))
		}
	}
	return entries
}

func contentsOf(tree *workspace.Tree, entries []workspace.Entry) string {
	var contents []string
	for _, entry := range entries {
		file, _ := tree.Read(entry) // one that cannot be read is told by what is behind it
		contents = append(contents, file.Text, tree.Unseen(entry.Real))
	}
	return strings.Join(contents, "\x00")
}
