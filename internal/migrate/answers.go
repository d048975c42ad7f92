package migrate

import (
	"encoding/binary"

	"ocvet/internal/lazy"
	"ocvet/internal/policy"
)

// answers remembers the comparisons of one migration.
type answers struct {
	changes map[string][]policy.Change
	// scopes and topics give each a number, which keeps a question short.
	scopes map[policy.Key]uint32
	topics map[string]uint32
}

func newAnswers() *answers {
	return &answers{changes: map[string][]policy.Change{}, scopes: map[policy.Key]uint32{}, topics: map[string]uint32{}}
}

// mostAnswers bounds the memory. What many stages share is soon worked out again.
const mostAnswers = 4096

func (a *answers) remember(question string, changes []policy.Change) {
	if len(a.changes) == mostAnswers {
		clear(a.changes)
	}
	a.changes[question] = changes
}

func (a *answers) topic(action string, options policy.DiffOptions) topic {
	text := []byte(action + " ")
	for _, scope := range options.Ignore {
		text = binary.BigEndian.AppendUint32(text, numberOf(a.scopes, scope.Key()))
	}
	return topic{action: action, options: options, number: numberOf(a.topics, string(text))}
}

// question returns a text that is the same for two comparisons only if their answers are.
func (a *answers) question(t topic, before, after part, gates []*policy.List) string {
	text := binary.BigEndian.AppendUint32(nil, t.number)
	text = a.appendRules(text, before.rules)
	text = a.appendRules(text, after.rules)
	for _, gate := range gates {
		text = a.appendRules(text, gate.Rules)
	}
	return string(text)
}

func (a *answers) appendRules(text []byte, rules []policy.Rule) []byte {
	text = binary.BigEndian.AppendUint32(text, uint32(len(rules)))
	for _, rule := range rules {
		text = binary.BigEndian.AppendUint32(text, numberOf(a.scopes, rule.Key()))
		text = append(append(text, rule.Effect...), ' ')
	}
	return text
}

func numberOf[Key comparable](numbers map[Key]uint32, key Key) uint32 {
	return lazy.Remember(numbers, key, func() uint32 { return uint32(len(numbers)) })
}
