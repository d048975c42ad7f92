package catalogue

import (
	"slices"
	"strings"
)

// names are the names of one switch. The first is the one that was written.
type names []string

// withOtherSwitches renames, splits, joins, reorders and moves a command's switches.
func (e *Entry) withOtherSwitches(words []string) []string {
	command := words[:e.length()]
	switches, operands := e.splitSwitches(words[e.length():])
	if len(switches) == 0 {
		return nil
	}
	var lines []string
	groups := switchSpellings(switches)
	for _, group := range groups {
		lines = append(lines, join(command, group, operands))
	}
	for _, group := range groups {
		lines = append(lines, join(command, operands, group))
	}
	return lines
}

// splitSwitches parts the switches from the operands. It finds none if any flag
// is unknown, since that one may take the next word as its value.
func (e *Entry) splitSwitches(arguments []string) (switches []names, operands []string) {
	for _, argument := range arguments {
		if !strings.HasPrefix(argument, "-") {
			operands = append(operands, argument)
			continue
		}
		found := e.switchesIn(argument)
		if found == nil {
			return nil, nil
		}
		switches = append(switches, found...)
	}
	return switches, operands
}

// switchesIn reads one switch, or several short ones that share a dash.
func (e *Entry) switchesIn(argument string) []names {
	if whole := e.namesOf(argument); whole != nil {
		return []names{whole}
	}
	var switches []names
	for _, letter := range argument[1:] {
		short := e.namesOf("-" + string(letter))
		if short == nil {
			return nil
		}
		switches = append(switches, short)
	}
	return switches
}

func (e *Entry) namesOf(written string) names {
	for _, listed := range e.spelling.switches {
		all := strings.Fields(listed)
		if at := slices.Index(all, written); at >= 0 {
			return slices.Concat(all[at:], all[:at])
		}
	}
	return nil
}

// switchSpellings lists ways to write the switches: under each of their names,
// in both orders, and joined where all are short.
func switchSpellings(switches []names) [][]string {
	mostNames := 0
	for _, all := range switches {
		mostNames = max(mostNames, len(all))
	}
	var groups [][]string
	for choice := range mostNames {
		var forward []string
		for _, all := range switches {
			forward = append(forward, all[min(choice, len(all)-1)])
		}
		backward := slices.Clone(forward)
		slices.Reverse(backward)
		groups = append(groups, joinShort(forward), joinShort(backward), forward, backward)
	}
	return groups
}

// joinShort makes -rf of -r -f. It leaves the flags as they are if any is long.
func joinShort(flags []string) []string {
	joined := "-"
	for _, flag := range flags {
		if len(flag) != len("-r") {
			return flags
		}
		joined += flag[1:]
	}
	return []string{joined}
}
