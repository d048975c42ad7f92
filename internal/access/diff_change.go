package access

import (
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/prove"
	"ocvet/internal/prove/routes"
	"ocvet/internal/session"
)

// changePresenter makes what output shows of the changes in one pair of setups.
type changePresenter struct {
	comparer *prove.Comparer
	pair     session.Pair
	// worded holds each change once, without its agent, since most agents have the same ones.
	worded map[prove.Change]*Change

	// opened holds what the rules of one agent open. The changes of an agent come together.
	opened    map[openerKey][]routes.Ability
	openedFor *opencode.Agent
}

type openerKey struct {
	rule   *opencode.Rule
	action string
	cause  prove.Cause
}

func newChangePresenter(comparer *prove.Comparer, pair session.Pair) *changePresenter {
	return &changePresenter{comparer: comparer, pair: pair, worded: map[prove.Change]*Change{}}
}

func (p *changePresenter) change(change prove.Change) Change {
	shown := *lazy.Remember(p.worded, withoutAgent(change), func() *Change { return p.word(change) })
	opens := p.opens(change)
	shown.Agent = change.AgentID()
	shown.Internal = change.Internal()
	shown.Opens = describeOpens(change, opens)
	shown.opened = summariseOpens(change, opens)
	shown.severity = severityOf(change, opens)
	return shown
}

// withoutAgent leaves out whose a change is, unless its wording says so.
func withoutAgent(change prove.Change) prove.Change {
	if !change.WholeAgent() && change.Cause != prove.CauseStartingAgent && change.Cause != prove.CauseCommandAgent {
		change.Was = nil
		change.Now = nil
	}
	return change
}

// word fills in what is the same for all agents.
func (p *changePresenter) word(change prove.Change) *Change {
	s := p.pair.After
	request := opencode.Showable(change.Request, change.OldRule, change.NewRule)
	shown := &Change{
		Action:     request.Action,
		Resource:   request.Resource,
		Before:     change.Before,
		After:      change.After,
		Widens:     change.Widens(),
		Place:      PlaceOf(s, change.At),
		Cause:      describeCause(p.pair, change),
		Setup:      s.Tree().FromHere(s.SearchPath.Dir),
		Assumes:    p.pair.Note(),
		at:         change.At,
		identity:   identityOf(change),
		wholeAgent: change.WholeAgent(),
		agentGone:  change.Now == nil,
		subject:    describeSubject(change, request),
	}
	if change.Route != nil {
		shown.Route = new(newPresenter(s).route(*change.Route))
	}
	return shown
}

func (p *changePresenter) opens(change prove.Change) []routes.Ability {
	if !change.MayOpen() {
		return nil
	}
	if change.Now != p.openedFor {
		p.openedFor = change.Now
		p.opened = map[openerKey][]routes.Ability{}
	}
	key := openerKey{rule: change.NewRule, action: change.Request.Action, cause: change.Cause}
	return lazy.Remember(p.opened, key, func() []routes.Ability {
		return p.comparer.Opens(p.pair.Before, p.pair.After, change)
	})
}
