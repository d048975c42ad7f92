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

// Diff is what changed. Widenings come first.
type Diff struct {
	// Host is null if neither side has a setup.
	Host      *Host    `json:"host"`
	Changes   []Change `json:"changes"`
	Undecided []Doubt  `json:"undecided"`
}

// Change is a request whose effect differs for one agent.
type Change struct {
	Agent    string        `json:"agent"`
	Action   string        `json:"action"`
	Resource string        `json:"resource"`
	Before   policy.Effect `json:"before"`
	After    policy.Effect `json:"after"`
	Widens   bool          `json:"widens"`
	// Internal is set for an agent that only does OpenCode's chores. Every new
	// top-level rule reaches those, so their changes are no alarm.
	Internal bool `json:"internal"`
	Place
	// Cause says what is at that place, and Setup is the folder of the setup.
	Cause string `json:"cause"`
	Setup string `json:"setup"`

	at source.Span
	// identity is the cause without its wording.
	identity string
	// wholeAgent is set if the agent is new or gone.
	wholeAgent bool
}

// Doubt is something new that could have widened access, for all that can be seen.
type Doubt struct {
	Place
	Message string `json:"message"`

	at source.Span
	// identity is the doubt without its wording.
	identity string
}

// Widened reports whether access widened, or may have.
func (d *Diff) Widened() bool {
	alarming := func(c Change) bool { return c.Widens && !c.Internal }
	return len(d.Undecided) > 0 || slices.ContainsFunc(d.Changes, alarming)
}

// Between finds what changed from one side to another.
func Between(opener session.Opener, old, current session.Side) (*Diff, error) {
	pairs, done, err := opener.Compare(old, current)
	defer done()
	if err != nil {
		return nil, err
	}
	return Compare(pairs), nil
}

// Compare finds what changed in each pair of setups.
func Compare(pairs []session.Pair) *Diff {
	b := &diffBuilder{Diff: &Diff{Changes: []Change{}, Undecided: []Doubt{}}, seen: map[diffKey]bool{}}
	comparer := prove.NewComparer()
	for _, pair := range pairs {
		b.Host = new(HostOf(pair.After))
		comparison := comparer.Compare(pair.Before, pair.After)
		for _, change := range comparison.Changes {
			b.addChange(pair.After, change)
		}
		for _, doubt := range comparison.Doubts {
			b.addDoubt(pair.After, doubt)
		}
	}
	slices.SortStableFunc(b.Changes, func(x, y Change) int { return cmp.Or(x.rank()-y.rank(), x.compare(y.Place)) })
	return b.Diff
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

// diffBuilder records each change once, though setups that share a file each have it.
type diffBuilder struct {
	*Diff
	seen map[diffKey]bool
}

// diffKey tells a change or a doubt from all others.
type diffKey struct {
	place, agent, doubt string
	request             policy.Request
	before, after       policy.Effect
}

func (b *diffBuilder) isNew(key diffKey) bool {
	seen := b.seen[key]
	b.seen[key] = true
	return !seen
}

func (b *diffBuilder) addChange(s *opencode.Setup, change prove.Change) {
	request := opencode.Showable(change.Request, change.OldRule, change.NewRule)
	place := PlaceOf(s, change.At)
	key := diffKey{
		place: place.String(), agent: change.AgentID(), request: request, before: change.Before, after: change.After,
	}
	if !b.isNew(key) {
		return
	}
	b.Changes = append(b.Changes, Change{
		Agent:      change.AgentID(),
		Action:     request.Action,
		Resource:   request.Resource,
		Before:     change.Before,
		After:      change.After,
		Widens:     change.Widens(),
		Internal:   change.Internal(),
		Place:      place,
		Cause:      describeCause(change),
		Setup:      s.Tree().FromHere(s.SearchPath.Dir),
		at:         change.At,
		identity:   identityOf(change),
		wholeAgent: change.Was == nil || change.Now == nil,
	})
}

func (b *diffBuilder) addDoubt(s *opencode.Setup, found prove.Doubt) {
	doubt := Doubt{
		Place:    PlaceOf(s, found.At),
		Message:  describeDoubt(found),
		at:       found.At,
		identity: string(found.Kind),
	}
	if b.isNew(diffKey{place: doubt.Place.String(), doubt: doubt.Message}) {
		b.Undecided = append(b.Undecided, doubt)
	}
}
