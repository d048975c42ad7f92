package inventory

import (
	"cmp"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
	"ocvet/registry"
)

// Of returns the whole inventory of a setup, by kind and name.
func Of(setup *opencode.Setup) []*Entry {
	return sorted(append(Configured(setup), OfSkills(setup, setup.Skills.Skills)...))
}

// Configured is Of without what skills carry, which takes a look into each one.
func Configured(setup *opencode.Setup) []*Entry {
	l := newLister(setup)
	l.servers()
	l.plugins()
	l.gitDependencies()
	l.customTools()
	l.commands()
	l.editorTools(Formatter, "formatter")
	l.editorTools(LanguageServer, "lsp")
	l.providers()
	l.remoteSources()
	l.privatePrompts()
	l.sharing()
	return sorted(l.entries)
}

// OfSkills returns what some skills of a setup carry.
func OfSkills(setup *opencode.Setup, skills []*registry.Skill) []*Entry {
	l := newLister(setup)
	for _, skill := range skills {
		l.skill(skill)
	}
	return l.entries
}

// Gaps returns what cannot be seen of a setup's configs, and so may hide entries.
func Gaps(setup *opencode.Setup) []opencode.Fact {
	return slices.DeleteFunc(setup.Gaps(), func(gap opencode.Fact) bool {
		return !slices.ContainsFunc(setup.Layers, func(layer *opencode.Layer) bool {
			return layer.IsConfig() && layer.Doc.File == gap.Place().File && gap.AgentID() == ""
		})
	})
}

func sorted(entries []*Entry) []*Entry {
	slices.SortStableFunc(entries, func(a, b *Entry) int {
		return cmp.Or(slices.Index(Kinds, a.Kind)-slices.Index(Kinds, b.Kind), strings.Compare(a.Name, b.Name))
	})
	return entries
}

// lister collects the entries of one setup.
type lister struct {
	*opencode.Setup
	loading loading
	entries []*Entry
}

func newLister(setup *opencode.Setup) *lister {
	return &lister{Setup: setup, loading: loadingOf(setup.Generation)}
}

// add lists an entry whose value is one piece of text. The caller may add to it.
func (l *lister) add(kind Kind, name, value string, at source.Span) *Entry {
	entry := &Entry{
		Kind: kind, Name: secrets.Mask(name), Value: secrets.MaskLine(value), At: at, State: On,
		written: value, target: value,
	}
	l.entries = append(l.entries, entry)
	return entry
}

// addValue lists an entry whose value is one value of a config.
func (l *lister) addValue(kind Kind, name string, value *source.Node) *Entry {
	entry := l.add(kind, name, written(value), value.Span)
	entry.target = canonical(value)
	entry.Unseen = value.Kind == source.Opaque
	return entry
}

// blockIfDenied marks an entry that a policy for the action denies.
func (l *lister) blockIfDenied(entry *Entry, action, resource string) {
	if l.Gated(policy.Request{Action: action, Resource: resource}) != nil {
		entry.State = Blocked
	}
}
