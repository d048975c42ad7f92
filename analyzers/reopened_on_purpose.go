package analyzers

import (
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// This file is the part of reopened-deny that tells a chosen exception from an oversight.

// isAllowListEntry reports whether the opener is just one of the things that
// are let past a restriction of a whole tool, as that restriction expects.
func isAllowListEntry(p *Pass, opener, restriction *opencode.Rule) bool {
	if !isCatchAll(restriction) || covers(p.prover, opener, restriction) {
		return false
	}
	return restriction.Effect == policy.Ask || hasOwnCatchAll(p, opener)
}

// hasOwnCatchAll reports whether the rule's agent restricts the whole tool, and so has chosen what it allows.
func hasOwnCatchAll(p *Pass, r *opencode.Rule) bool {
	if r.Agent == "" {
		return false
	}
	restrictsAll := func(own *opencode.Rule) bool { return own.Effect.Restricts() && isCatchAll(own) }
	return slices.ContainsFunc(p.segmentsFor(r.Agent), func(s *segment) bool {
		return slices.ContainsFunc(s.overlapping(r.Scope), restrictsAll)
	})
}

// isDeliberate reports whether a reopening looks like a chosen exception. all are those of its opener.
func isDeliberate(p *Pass, o reopening, all []reopening) bool {
	opener := o.opener
	restriction := o.restriction
	switch {
	case !covers(p.prover, opener, restriction):
		return !isGuardAcross(p, restriction, opener) || isOwnFolder(p, opener)
	case isRestrictedAgain(p, o), onlyHidesNames(restriction):
		return true
	case (opener.Effect == policy.Ask || isCatchAll(opener)) && p.misplacedRules()[opener]:
		return true // that line has a warning already, and moving it may mend this too
	case restriction.Effect == policy.Ask:
		// Whoever lifts the prompt for a whole tool means to be asked nothing.
		asksForAll := func(other reopening) bool { return isCatchAll(other.restriction) }
		liftsAll := isCatchAll(opener) && slices.ContainsFunc(all, asksForAll)
		isSame := covers(p.prover, restriction, opener) || opener.Agent != "" && isSameCommand(opener, restriction)
		return liftsAll || opener.Action == "*" || isSame || len(ownLimits(p, opener)) > 0
	case opener.Effect == policy.Ask && opener.Agent != restriction.Agent && namesWhatIsDenied(opener, restriction):
		return true
	case opener.Agent != restriction.Agent && narrowsForItself(p, opener, restriction):
		return true
	case opener.Agent != restriction.Agent && isNamedFamily(p, opener):
		return true
	case opener.Agent == restriction.Agent || !covers(p.prover, restriction, opener):
		return false
	}
	// One agent gets back exactly what was denied.
	return isCatchAll(opener) || hasOwnCatchAll(p, opener) || isAgentsJob(p, opener)
}

// isAgentsJob reports whether an agent's name has the last word of a command, as committer has commit.
func isAgentsJob(p *Pass, r *opencode.Rule) bool {
	const shortestWord = 4
	command := commandOf(r)
	verb := command[strings.LastIndex(command, " ")+1:]
	return r.Action == p.Generation.Shell && len(verb) >= shortestWord &&
		strings.Contains(strings.ToLower(r.Agent), verb)
}

var speaksOfNoLimits = lazy.Regexp(`(?i)yolo|unrestricted|(no|without) (restrictions|permission prompts)` +
	`|(skip|bypass)\w*[ -](all )?permissions`)

// isMeantToRunFree reports whether a rule opens a whole tool for an agent that is said to have no limits.
func isMeantToRunFree(p *Pass, r *opencode.Rule) bool {
	return r.Agent != "" && isCatchAll(r) && speaksOfNoLimits().MatchString(p.nameAndDescription(r.Agent))
}

// isNamedFamily reports whether a rule picks skills or subagents by their name, or by a part of it.
func isNamedFamily(p *Pass, r *opencode.Rule) bool {
	return (r.Action == opencode.SkillAction || r.Action == p.Generation.Subagent) && !isCatchAll(r)
}

// isRepeatedInVain reports whether the opener's own file has the restriction again, under a key that
// V1 puts elsewhere. That is for shadowed-rule.
func isRepeatedInVain(p *Pass, o reopening) bool {
	return o.restriction.Layer != o.opener.Layer && slices.ContainsFunc(p.deadRules(), func(dead deadRule) bool {
		isRepeat := dead.rule.Layer == o.opener.Layer && dead.rule.Key() == o.restriction.Key()
		return isRepeat && dead.isShadowed() && dead.winner == o.opener
	})
}

// onlyHidesNames reports whether a rule is for some listings of files, which show no contents.
func onlyHidesNames(r *opencode.Rule) bool {
	return (r.Action == "glob" || r.Action == "list") && !isCatchAll(r)
}

// isOwnFolder reports whether a rule names the folder of an agent that may edit nothing else.
func isOwnFolder(p *Pass, r *opencode.Rule) bool { return r.Action == "edit" && hasOwnCatchAll(p, r) }

// namesWhatIsDenied reports whether a rule spells out a denied command, or one use of a program, as "rm -rf *" does.
func namesWhatIsDenied(r, deny *opencode.Rule) bool {
	command := commandOf(r)
	isOneUse := strings.Contains(command, " ") && !strings.Contains(command, "*")
	return !isCatchAll(r) && (isOneUse || command == commandOf(deny))
}

// narrowsForItself reports whether an agent opens a whole tool, and then denies a part of what the restriction did.
func narrowsForItself(p *Pass, opener, restriction *opencode.Rule) bool {
	return slices.ContainsFunc(ownLimits(p, opener), func(own *opencode.Rule) bool {
		return own.Effect == policy.Deny && own.Action == p.Generation.Shell && covers(p.prover, restriction, own)
	})
}

// ownLimits returns the exceptions of an agent that opens a whole tool in order to restrict it in its own way.
func ownLimits(p *Pass, opener *opencode.Rule) []*opencode.Rule {
	s := p.segmentOf(opener)
	if opener.Agent == "" || !isCatchAll(opener) || s == nil {
		return nil
	}
	return s.exceptionsTo(p.prover, opener)
}

// isRestrictedAgain reports whether the opener's owner repeats the restriction in other words.
func isRestrictedAgain(p *Pass, o reopening) bool {
	agent := p.agentOf(o.opener.Agent)
	if agent == nil {
		return false
	}
	effect, decider := p.decide(agent, o.restriction.Sample())
	isOwn := decider != nil && decider != o.restriction && decider.Agent == o.opener.Agent
	return isOwn && !effect.Weaker(o.restriction.Effect)
}

// commandOf returns a rule's pattern without the wildcard for its arguments.
func commandOf(r *opencode.Rule) string { return strings.TrimRight(r.Resource, "* ") }

func isSameCommand(a, b *opencode.Rule) bool { return !isCatchAll(a) && commandOf(a) == commandOf(b) }
