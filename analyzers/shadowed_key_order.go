package analyzers

import (
	"cmp"
	"fmt"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// This file is the part of shadowed-rule that finds the file whose order decides.
// V1 merges files by key, and a key stays where the first file to have it put it.

// placedKey is the first mention of an action or a pattern, and the rule that holds it.
type placedKey struct {
	rule *opencode.Rule
	node *source.Node
	name string
}

// placedAction is the key of an action, and the keys of its patterns.
type placedAction struct {
	placedKey
	patterns map[string]placedKey
}

type agentAction struct{ agent, action string }

func agentActionOf(r *opencode.Rule) agentAction {
	return agentAction{agent: r.Agent, action: writtenAction(r)}
}

// keyOrder holds the first mention of each permission key. It is empty on V2.
type keyOrder map[agentAction]placedAction

func (p *Pass) keyOrder() keyOrder {
	order := keyOrder{}
	if p.Generation != opencode.V1 {
		return order
	}
	for _, layer := range p.Layers {
		for _, r := range layer.Rules {
			if r.Form == opencode.Keyed {
				order.add(r)
			}
		}
	}
	return order
}

func (o keyOrder) add(r *opencode.Rule) {
	id := agentActionOf(r)
	if _, isPlaced := o[id]; !isPlaced {
		key := placedKey{rule: r, node: cmp.Or(r.ActionNode, r.Item), name: id.action}
		o[id] = placedAction{placedKey: key, patterns: map[string]placedKey{}}
	}
	patterns := o[id].patterns
	if r.ResourceNode == nil { // a bare effect replaces the patterns, and their order with them
		clear(patterns)
	} else if _, isPlaced := patterns[r.ResourceNode.Text]; !isPlaced {
		patterns[r.ResourceNode.Text] = placedKey{rule: r, node: r.ResourceNode, name: r.ResourceNode.Written()}
	}
}

// decidingKeys are the two keys that put a dead rule before its winner.
type decidingKeys struct{ loser, winner placedKey }

// decidingElsewhere returns those keys, or nil if the rules' own places decide.
func (o keyOrder) decidingElsewhere(r, winner *opencode.Rule) *decidingKeys {
	if r.Form != opencode.Keyed || winner.Form != opencode.Keyed {
		return nil
	}
	action := o[agentActionOf(r)]
	keys := &decidingKeys{loser: action.placedKey, winner: o[agentActionOf(winner)].placedKey}
	if keys.loser == keys.winner && r.ResourceNode != nil && winner.ResourceNode != nil {
		keys.loser = action.patterns[r.ResourceNode.Text]
		keys.winner = action.patterns[winner.ResourceNode.Text]
	}
	if keys.loser.rule == nil || keys.winner.rule == nil {
		return nil
	}
	if keys.loser.rule.Layer != r.Layer || keys.shareFile() && winner.Layer != r.Layer {
		return keys
	}
	return nil
}

func (k *decidingKeys) shareFile() bool { return k.loser.rule.Layer == k.winner.rule.Layer }

// pointAt moves the finding about a dead rule to the file to change. overrides is its message as seen from the winner.
func (k *decidingKeys) pointAt(f finding.Finding, r *opencode.Rule, overrides string) finding.Finding {
	const why = " in this file, since V1 keeps each key where the first file put it"
	f.At = k.loser.node.Span
	f.Subjects = []source.Span{r.At()}
	f.Detail = r.Agent + " " + writtenAction(r)
	if k.loser.rule != r {
		f.Related = append(f.Related, finding.Link(r.At(), "this rule never applies")...)
	}
	if !k.shareFile() {
		f.Advice = fmt.Sprintf("also write the rule for %q above %q", k.winner.name, k.loser.name) + why
		f.Habit = "key order"
		return f
	}
	f.Advice = fmt.Sprintf("move %q above %q", k.winner.name, k.loser.name) + why
	f.Root = &finding.Root{
		At:      k.winner.node.Span,
		Message: overrides,
		Advice:  "move it above the keys that it overrides" + why,
	}
	return f
}
