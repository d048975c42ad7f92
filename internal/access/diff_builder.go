package access

import (
	"cmp"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
	"ocvet/internal/session"
	"ocvet/internal/source"
)

// diffBuilder records each change once, though all setups that share a file have it.
type diffBuilder struct {
	diff     *Diff
	comparer *prove.Comparer

	changes map[changeKey]bool
	doubts  map[doubtKey]bool
	// widened holds the lines that are known to widen access.
	widened map[line]bool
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
		diff:     &Diff{Changes: []Change{}, Undecided: []Doubt{}},
		comparer: prove.NewComparer(),
		changes:  map[changeKey]bool{},
		doubts:   map[doubtKey]bool{},
		widened:  map[line]bool{},
	}
}

// isNew adds a key to a set, and reports whether it was not there.
func isNew[Key comparable](set map[Key]bool, key Key) bool {
	seen := set[key]
	set[key] = true
	return !seen
}

func (b *diffBuilder) add(pair session.Pair) {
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
	if !isNew(b.changes, key) {
		return
	}
	if change.Widens() && !change.Internal() {
		b.widened[key.line] = true
	}
	s := pair.After
	request := opencode.Showable(change.Request, change.OldRule, change.NewRule)
	b.diff.Changes = append(b.diff.Changes, Change{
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
		Assumes:    describeAssumption(pair),
		at:         change.At,
		identity:   identityOf(change),
		cause:      change.Cause,
		wholeAgent: change.WholeAgent(),
		subject:    describeSubject(s, change, request),
	})
}

func (b *diffBuilder) addDoubt(pair session.Pair, doubt prove.Doubt) {
	message := describeDoubt(doubt)
	if !isNew(b.doubts, doubtKey{line: lineOf(doubt.At), message: message}) {
		return
	}
	b.diff.Undecided = append(b.diff.Undecided, Doubt{
		Place:    PlaceOf(pair.After, doubt.At),
		Message:  message,
		Assumes:  describeAssumption(pair),
		at:       doubt.At,
		identity: string(doubt.Kind),
	})
}

func (b *diffBuilder) finish() *Diff {
	slices.SortStableFunc(b.diff.Changes, func(x, y Change) int {
		return cmp.Or(x.rank()-y.rank(), x.Compare(y.Place))
	})
	return b.diff
}

// rank puts widenings before narrowings, and internal agents last.
func (c Change) rank() int {
	rank := 0
	if !c.Widens {
		rank++
	}
	if c.Internal {
		rank += 2
	}
	return rank
}
