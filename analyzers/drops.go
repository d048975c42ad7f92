package analyzers

import (
	"cmp"
	"fmt"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/words"
)

// reportDrops returns the check that reports the host's records of one kind.
// adjust, if given, has the last word on each finding.
func reportDrops(kind opencode.DropKind, adjust func(f *finding.Finding, lost bool)) func(*Pass) {
	return func(p *Pass) {
		for i := range p.Drops {
			drop := &p.Drops[i]
			if drop.Kind != kind {
				continue
			}
			loss := p.loss(drop)
			f := finding.Finding{
				At: drop.At, Message: drop.Cause + loss, Advice: drop.Advice, Related: finding.Link(drop.Related, drop.RelatedNote),
				Subjects: []source.Span{cmp.Or(drop.Unit, drop.At)}, Detail: drop.Cause,
			}
			if kind == opencode.DroppedRule {
				f.Evidence = f.Subjects
			}
			if drop.Fatal {
				f.Level = finding.Error
			} else if drop.Minor && loss == "" {
				f.Level = finding.Note
			}
			if drop.Repair != nil {
				f.Fix = &finding.Fix{Title: drop.Advice, Edits: drop.Repair, Unsure: true}
				if drop.Neutral {
					f.Fix.Ground, f.Fix.Safe = finding.Neutral, true
				}
			}
			if adjust != nil {
				adjust(&f, loss != "")
			}
			p.Report(f)
		}
	}
}

func errorIfLost(f *finding.Finding, lost bool) {
	if lost {
		f.Level = finding.Error
	}
}

// loss says which restrictions go with a drop. It is empty if there are none,
// or if other rules keep them all in force.
func (p *Pass) loss(drop *opencode.Drop) string {
	if drop.Lost == 0 {
		return ""
	}
	count := fmt.Sprintf(" (%s lost", words.Count(drop.Lost, "restriction"))
	if drop.Fatal {
		return count + ")"
	}
	inForce := 0
	for _, meant := range drop.Meant {
		id := cmp.Or(meant.Agent, drop.Agent)
		agent := p.agentOf(id)
		if agent == nil {
			continue
		}
		request := p.Scope(p.Generation.Action(meant.Action), meant.Resource).Sample()
		if effect, _ := p.decide(agent, request); effect.Weaker(meant.Effect) {
			return count + ": " + outcome(request, effect, id) + ")"
		}
		inForce++
	}
	if inForce == drop.Lost {
		return ""
	}
	return count + ")"
}
