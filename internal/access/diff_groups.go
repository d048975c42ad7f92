package access

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/inventory"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/words"
)

// Direction says what a line of a file does to access.
type Direction string

// The directions.
const (
	Widened   Direction = "widened"
	Undecided Direction = "undecided"
	Narrowed  Direction = "narrowed"
)

func directionOf(widens bool) Direction {
	if widens {
		return Widened
	}
	return Narrowed
}

// ChangeGroup is what one line of a file causes, in one direction, for a person to read.
type ChangeGroup struct {
	Place     Place
	Direction Direction
	Cause     string
	Lines     []*ChangeLine
	// Opens and Assumes are each a sentence, or "".
	Opens, Assumes string

	at       source.Span
	identity string
	severity int
}

// ChangeLine is one change, and the agents that have it.
type ChangeLine struct {
	// Subjects holds a request or, for a new agent, some actions.
	Subjects      []string
	Before, After policy.Effect
	Agents        []string
}

func (l *ChangeLine) String() string {
	return fmt.Sprintf("%s: %s → %s for %s", strings.Join(l.Subjects, ", "), l.Before, l.After, words.List(l.Agents))
}

// Groups returns all that a diff has to say, the worst first.
func (d *Diff) Groups() []*ChangeGroup {
	groups := GroupChanges(d.Changes)
	groups = append(groups, groupInventory(d.Inventory)...)
	for _, doubt := range d.Undecided {
		groups = append(groups, &ChangeGroup{
			Place:     doubt.Place,
			Direction: Undecided,
			Cause:     doubt.Message,
			Assumes:   doubt.Assumes,
			at:        doubt.at,
			identity:  doubt.identity,
		})
	}
	order := []Direction{Widened, Undecided, Narrowed}
	slices.SortStableFunc(groups, func(x, y *ChangeGroup) int {
		return cmp.Or(slices.Index(order, x.Direction)-slices.Index(order, y.Direction), y.severity-x.severity)
	})
	return groups
}

// groupInventory has a group for each change, but only one for like changes to the scripts of one skill.
func groupInventory(changes []InventoryChange) []*ChangeGroup {
	var groups []*ChangeGroup
	bySkill := map[string]*ChangeGroup{}
	scripts := map[string][]string{}
	for _, change := range changes {
		group := change.newGroup()
		if change.Kind != inventory.SkillScript {
			groups = append(groups, group)
			continue
		}
		skill, script, _ := strings.Cut(change.Name, "/")
		heading := fmt.Sprintf("scripts of the skill %q are %s", skill, change.Change)
		scripts[heading] = append(scripts[heading], script)
		if first := bySkill[heading]; first != nil {
			first.Cause = heading + ": " + words.List(scripts[heading])
			continue
		}
		bySkill[heading] = group
		groups = append(groups, group)
	}
	return groups
}

func (c InventoryChange) newGroup() *ChangeGroup {
	return &ChangeGroup{
		Place:     c.Place,
		Direction: directionOf(c.Widens),
		Cause:     c.String(),
		Assumes:   c.Assumes,
		at:        c.at,
		identity:  fmt.Sprintf("%s %s %s", c.Change, c.Kind, c.Name),
		severity:  c.severity,
	}
}

type groupKey struct {
	widens bool
	line   line
	cause  string
}

type lineKey struct {
	groupKey
	// topic is a request, or the agent that is new.
	topic         string
	before, after policy.Effect
}

// GroupChanges groups changes by their cause, and keeps their order. It leaves out internal agents.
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
			group = change.newGroup()
			groups[key.groupKey] = group
			ordered = append(ordered, group)
		}
		group.Opens = cmp.Or(group.Opens, change.opened)
		if change.agentGone {
			continue
		}
		line := lines[key]
		if line == nil {
			line = &ChangeLine{Before: change.Before, After: change.After}
			lines[key] = line
			group.Lines = append(group.Lines, line)
		}
		line.add(change.subject, AgentName(change.Agent))
	}
	return ordered
}

func (c Change) newGroup() *ChangeGroup {
	return &ChangeGroup{
		Place:     c.Place,
		Direction: directionOf(c.Widens),
		Cause:     c.Cause,
		Assumes:   c.Assumes,
		at:        c.at,
		identity:  c.identity,
		severity:  c.severity,
	}
}

func (c Change) lineKey() lineKey {
	key := lineKey{
		groupKey: groupKey{widens: c.Widens, line: lineOf(c.at), cause: c.Cause},
		topic:    c.subject,
		before:   c.Before,
		after:    c.After,
	}
	if c.wholeAgent {
		key.topic = c.Agent
	}
	return key
}

func (l *ChangeLine) add(subject, agent string) {
	if !slices.Contains(l.Subjects, subject) {
		l.Subjects = append(l.Subjects, subject)
	}
	if !slices.Contains(l.Agents, agent) {
		l.Agents = append(l.Agents, agent)
	}
}
