package access

import (
	"slices"
	"strings"

	"ocvet/internal/policy"
	"ocvet/internal/prove"
	"ocvet/internal/session"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// diffBuilder records each change once, though all setups that share a file have it.
type diffBuilder struct {
	diff     *Diff
	comparer *prove.Comparer

	changes map[changeKey]bool
	doubts  map[doubtKey]bool
	// widened holds the lines that are known to widen access.
	widened   map[line]bool
	inventory inventoryDiff
}

// line is a place, however the file was parsed.
type line struct {
	path   string
	number int
}

func lineOf(at source.Span) line {
	if at.File == nil {
		return line{}
	}
	return line{path: at.File.Path, number: at.Line()}
}

type changeKey struct {
	line
	agentID       string
	request       policy.Request
	before, after policy.Effect
}

type doubtKey struct {
	line
	message string
}

func newDiffBuilder() *diffBuilder {
	return &diffBuilder{
		diff:      &Diff{Changes: []Change{}, Undecided: []Doubt{}, NotRead: []string{}},
		comparer:  prove.NewComparer(),
		changes:   map[changeKey]bool{},
		doubts:    map[doubtKey]bool{},
		widened:   map[line]bool{},
		inventory: newInventoryDiff(),
	}
}

func (b *diffBuilder) add(pair session.Pair) {
	b.addAccess(pair)
	b.inventory.add(pair)
}

func (b *diffBuilder) addAccess(pair session.Pair) {
	comparison := b.comparer.Compare(pair.Before, pair.After)
	if pair.Assumption == (session.Assumption{}) {
		b.diff.Host = new(HostOf(pair.After))
	} else {
		// A less likely reading has a say only where it finds another way in.
		comparison.Changes = slices.DeleteFunc(comparison.Changes, func(change prove.Change) bool {
			return !change.Widens() || b.widened[lineOf(change.At)]
		})
	}
	b.diff.Changes = slices.Grow(b.diff.Changes, len(comparison.Changes))
	presenter := newChangePresenter(b.comparer, pair)
	for _, change := range comparison.Changes {
		b.addChange(presenter, change)
	}
	for _, doubt := range comparison.Doubts {
		b.addDoubt(pair, doubt)
	}
}

func (b *diffBuilder) addChange(presenter *changePresenter, change prove.Change) {
	key := changeKey{
		line:    lineOf(change.At),
		agentID: change.AgentID(),
		request: change.Request,
		before:  change.Before,
		after:   change.After,
	}
	if b.changes[key] {
		return
	}
	b.changes[key] = true
	if change.Widens() && !change.Internal() {
		b.widened[key.line] = true
	}
	shown := presenter.change(change)
	shown.foundAs = len(b.diff.Changes)
	b.diff.Changes = append(b.diff.Changes, shown)
}

func (b *diffBuilder) addDoubt(pair session.Pair, doubt prove.Doubt) {
	message := describeDoubt(doubt)
	key := doubtKey{line: lineOf(doubt.At), message: message}
	if b.doubts[key] {
		return
	}
	b.doubts[key] = true
	b.diff.Undecided = append(b.diff.Undecided, Doubt{
		Place:    PlaceOf(pair.After, doubt.At),
		Message:  message,
		Assumes:  pair.Note(),
		at:       doubt.At,
		identity: string(doubt.Kind),
	})
}

// addSubmodule doubts one that seems to hold settings or a project.
// Any other is only named, or each library's bump would alarm.
func (b *diffBuilder) addSubmodule(submodule session.Submodule) {
	b.diff.NotRead = append(b.diff.NotRead, submodule.Name)
	isBelowIt := func(doubt Doubt) bool {
		return doubt.File != nil && strings.HasPrefix(*doubt.File+"/", submodule.Name+"/")
	}
	if !workspace.SuggestsSetup(submodule.Name) || slices.ContainsFunc(b.diff.Undecided, isBelowIt) {
		return
	}
	b.diff.Undecided = append(b.diff.Undecided, Doubt{
		Place:    Place{File: &submodule.Name, Line: new(1)},
		Message:  "this submodule has changed, its name suggests settings or a project, and its files are not here",
		at:       submodule.At,
		identity: "submodule",
	})
}

func (b *diffBuilder) finish() *Diff {
	sortWorstFirst(b.diff.Changes)
	b.diff.Inventory = b.inventory.sorted()
	b.diff.Undecided = append(b.diff.Undecided, b.inventory.doubts...)
	return b.diff
}
