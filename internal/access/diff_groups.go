package access

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/policy"
	"ocvet/internal/words"
)

// ChangeGroup is the changes that one line causes, in one direction.
type ChangeGroup struct {
	// Change is the first of them.
	Change
	Lines []*ChangeLine
}

// Direction is "widened" or "narrowed".
func (g *ChangeGroup) Direction() string {
	if g.Widens {
		return "widened"
	}
	return "narrowed"
}

// ChangeLine is one change, and the agents that have it.
type ChangeLine struct {
	// Subjects holds a request or, for a whole agent, some actions.
	Subjects      []string
	Before, After policy.Effect
	Agents        []string
}

func (l *ChangeLine) String() string {
	return fmt.Sprintf("%s: %s → %s for %s", strings.Join(l.Subjects, ", "), l.Before, l.After, words.List(l.Agents))
}

type groupKey struct {
	widens       bool
	place, cause string
}

type lineKey struct {
	groupKey
	// topic is a request, or the agent that is new or gone.
	topic         string
	before, after policy.Effect
}

// GroupChanges arranges changes for a person to read. It leaves out internal agents.
func GroupChanges(changes []Change) []*ChangeGroup {
	var ordered []*ChangeGroup
	groups := map[groupKey]*ChangeGroup{}
	lines := map[lineKey]*ChangeLine{}
	for _, change := range changes {
		if change.Internal {
			continue
		}
		key := change.lineKey()
		group := groups[key.groupKey]
		if group == nil {
			group = &ChangeGroup{Change: change}
			groups[key.groupKey] = group
			ordered = append(ordered, group)
		}
		line := lines[key]
		if line == nil {
			line = &ChangeLine{Before: change.Before, After: change.After}
			lines[key] = line
			group.Lines = append(group.Lines, line)
		}
		line.Subjects = appendNew(line.Subjects, change.subject)
		line.Agents = appendNew(line.Agents, change.Agent)
	}
	return ordered
}

func (c Change) lineKey() lineKey {
	key := lineKey{
		groupKey: groupKey{widens: c.Widens, place: c.Place.String(), cause: c.Cause},
		topic:    c.subject,
		before:   c.Before,
		after:    c.After,
	}
	if c.wholeAgent {
		key.topic = c.Agent
	}
	return key
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
