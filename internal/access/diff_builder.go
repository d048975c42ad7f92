package access

import (
	"slices"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
	"ocvet/internal/prove/routes"
	"ocvet/internal/session"
	"ocvet/internal/source"
)

// diffBuilder records each change once, though all setups that share a file have it.
type diffBuilder struct {
	diff     *Diff
	comparer *prove.Comparer
	// shown holds the changes until they are sorted.
	shown []*Change

	changes map[changeKey]bool
	doubts  map[doubtKey]bool
	// widened holds the lines that are known to widen access.
	widened   map[line]bool
	opened    map[openerKey][]routes.Ability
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

type openerKey struct {
	agent  *opencode.Agent
	rule   *opencode.Rule
	action string
	cause  prove.Cause
}

type doubtKey struct {
	line
	message string
}

func newDiffBuilder() *diffBuilder {
	return &diffBuilder{
		diff:      &Diff{Undecided: []Doubt{}},
		comparer:  prove.NewComparer(),
		changes:   map[changeKey]bool{},
		doubts:    map[doubtKey]bool{},
		widened:   map[line]bool{},
		opened:    map[openerKey][]routes.Ability{},
		inventory: newInventoryDiff(),
	}
}

func (b *diffBuilder) add(pair session.Pair) {
	b.addAccess(pair)
	b.inventory.add(pair)
}

func (b *diffBuilder) addAccess(pair session.Pair) {
	// What a rule opens is of no use to another setup, and would keep this one in memory.
	clear(b.opened)
	comparison := b.comparer.Compare(pair.Before, pair.After)
	if pair.Assumption == (session.Assumption{}) {
		b.diff.Host = new(HostOf(pair.After))
	} else {
		// A less likely reading has a say only where it finds another way in.
		comparison.Changes = slices.DeleteFunc(comparison.Changes, func(change prove.Change) bool {
			return !change.Widens() || b.widened[lineOf(change.At)]
		})
	}
	for _, change := range comparison.Changes {
		b.addChange(pair, change)
	}
	for _, doubt := range comparison.Doubts {
		b.addDoubt(pair, doubt)
	}
}

func (b *diffBuilder) addChange(pair session.Pair, change prove.Change) {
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
	b.shown = append(b.shown, changeOf(pair, change, b.opens(pair, change)))
}

func (b *diffBuilder) opens(pair session.Pair, change prove.Change) []routes.Ability {
	if !change.MayOpen() {
		return nil
	}
	key := openerKey{agent: change.Now, rule: change.NewRule, action: change.Request.Action, cause: change.Cause}
	return lazy.Remember(b.opened, key, func() []routes.Ability {
		return b.comparer.Opens(pair.Before, pair.After, change)
	})
}

func changeOf(pair session.Pair, change prove.Change, opens []routes.Ability) *Change {
	s := pair.After
	request := opencode.Showable(change.Request, change.OldRule, change.NewRule)
	shown := &Change{
		Agent:      change.AgentID(),
		Action:     request.Action,
		Resource:   request.Resource,
		Before:     change.Before,
		After:      change.After,
		Widens:     change.Widens(),
		Internal:   change.Internal(),
		Place:      PlaceOf(s, change.At),
		Cause:      describeCause(pair, change),
		Setup:      s.Tree().FromHere(s.SearchPath.Dir),
		Opens:      describeOpens(change, opens),
		Assumes:    pair.Note(),
		at:         change.At,
		identity:   identityOf(change),
		wholeAgent: change.WholeAgent(),
		agentGone:  change.Now == nil,
		subject:    describeSubject(change, request),
		severity:   severityOf(change, opens),
		opened:     summariseOpens(change, opens),
	}
	if change.Route != nil {
		shown.Route = new(newPresenter(s).route(*change.Route))
	}
	return shown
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

func (b *diffBuilder) finish() *Diff {
	b.diff.Changes = sortedWorstFirst(b.shown)
	b.diff.Inventory = b.inventory.sorted()
	b.diff.Undecided = append(b.diff.Undecided, b.inventory.doubts...)
	return b.diff
}
