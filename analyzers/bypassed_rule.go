package analyzers

import (
	"slices"
	"strings"

	"ocvet/internal/catalogue"
	"ocvet/internal/finding"
	"ocvet/internal/intent"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
)

var bypassedRule = register(&Analyzer{
	Rule: finding.Rule{
		ID:       "bypassed-rule",
		Level:    finding.Warning,
		Security: true,
		Summary:  "An ask or a deny that an agent can get around with no prompt.",
		Doc: "A rule binds one tool. An allowed command, the grep tool or a subagent can still do the same thing. " +
			"The finding is at the rule that opens such a [route](../routes.md), and shows the line that gets " +
			"through. If only OpenCode's defaults open it, the finding is at the restriction.\n\n" +
			"It is a warning where a listed command plainly does what a rule restricts, or where an agent that is " +
			"denied both edits and the shell can delegate by default. Other routes are notes: a shell that is open " +
			"altogether, redirects, grep, rare flags, project code, the agent's own config, named subagents, and " +
			"delegation by an agent whose name or description says that this is its job. So is a route around " +
			"an ask for all commands, around one that only repeats it and overrides no allow, or around an ask " +
			"for one flag of an allowed subcommand.\n\n" +
			"Package managers are notes too. So are commands that people allow for what they do, such as `cp`, " +
			"`curl` and `python`, unless `edit`, `read` or `webfetch` is denied altogether and by name. An " +
			"interpreter is a warning against a deny of `edit`, `read`, or single files or commands. A " +
			"command that gets around `webfetch` only by starting another is a note. So is `find` or `awk` " +
			"against a command that does little harm, such as `pkill`.\n\n" +
			"Where narrower rules stop every known form of the command, `--unsafe-fixes` adds them. No finding " +
			"means no known route, and not that the agent is in a sandbox.",
	},
	Bad:  rules("deny * *", "allow read src/*", "allow shell cat *"),
	Good: rules("deny * *", "allow read src/*"),
	Run:  findBypassedRules,
})

// leak is one route around one restriction.
type leak struct {
	routes.Bypass
	route routes.Route
}

// opening is what one finding is about: the leaks that have the same cause.
type opening struct {
	// rule is where to make the change. It is nil for the one note on what a setup leaves open at large.
	rule  *opencode.Rule
	level finding.Level
}

func findBypassedRules(p *Pass) {
	var order []opening
	leaks := map[opening][]leak{}
	for _, bypass := range p.bypasses {
		for _, route := range bypass.Routes {
			if isApproval(route.Rule) || isAcceptedPrompt(route) {
				continue // Each of those has a rule of its own.
			}
			l := leak{Bypass: bypass, route: route}
			cause := p.causeOf(l)
			if leaks[cause] == nil {
				order = append(order, cause)
			}
			leaks[cause] = append(leaks[cause], l)
		}
	}
	for _, cause := range order {
		_, isWarnedOf := leaks[opening{rule: cause.rule, level: finding.Warning}]
		if cause.level == finding.Warning || !isWarnedOf {
			p.reportLeaks(cause, leaks[cause])
		}
	}
}

// causeOf says at which rule, and how loudly, to report a leak.
func (p *Pass) causeOf(l leak) opening {
	opener := l.route.Rule
	isWritten := opener != nil && opener.Plain()
	switch {
	case !isWritten && p.delegatesPastLock(l) && !p.isMeantToDelegate(l.Agent):
		return opening{rule: l.Rule, level: finding.Warning}
	// Beside an open shell, no other route matters.
	case !isWritten || p.search().OpenShell(l.Agent) != nil:
		return opening{level: finding.Note}
	case p.asksAboutFlagOf(l.Rule, opener), isDetour(l):
		return opening{rule: opener, level: finding.Note}
	case l.route.Kind == routes.Shell && l.route.Plain && p.isTrusted(l.Bypass) && !p.isChosenException(l):
		return opening{rule: opener, level: finding.Warning}
	default:
		return opening{rule: opener, level: finding.Note}
	}
}

// asksAboutFlagOf reports whether a rule asks about one flag of the very subcommand that another allows.
// Its owner wants a reminder there, and cannot do without the allow.
func (p *Pass) asksAboutFlagOf(ask, allow *opencode.Rule) bool {
	command := commandOf(allow)
	isSubcommand := ask.Action == p.Generation.Shell && strings.Contains(command, " ")
	return ask.Effect == policy.Ask && isSubcommand && strings.HasPrefix(ask.Resource, command+" -")
}

// isDetour reports whether a route only starts another command from one that people allow for other work.
// Against webfetch, its owner has only switched a tool off. Against a command that is only a nuisance,
// the restriction is there to break a habit.
func isDetour(l leak) bool {
	if l.route.Form == nil || l.route.Form.Effect != catalogue.Run {
		return false
	}
	isSideLine := slices.Contains([]string{"awk", "fd", "find", "sed"}, intent.ProgramOf(l.route.Form.Command))
	isCommand := l.Rule.Action == l.Request.Action && opencode.V2.Action(l.Rule.Action) == opencode.V2.Shell
	breaksHabit := isCommand && intent.IsNuisance(l.Rule.Resource)
	return l.Rule.Action == "webfetch" || isSideLine && breaksHabit
}

// isTrusted reports whether a restriction reads as a lock. Asking about all
// commands, or about all that is outside the project, only sets a default.
func (p *Pass) isTrusted(bypass routes.Bypass) bool {
	restriction := bypass.Rule
	isDefault := restriction.Resource == "*" && restriction.Effect == policy.Ask
	switch {
	case restriction.Action == opencode.OutsideAction:
		return restriction.Resource != "*"
	case bypass.Request.Action == p.Generation.Shell:
		return !isDefault && !p.repeatsDefaultAsk(bypass.Agent, restriction)
	case restriction.Action == "*":
		return !isDefault
	default:
		return true
	}
}

// isChosenException reports whether a command such as cp or python was allowed for what it does. A deny
// of the whole tool that does the same says otherwise. So does a deny of single things, for an interpreter.
func (p *Pass) isChosenException(l leak) bool {
	if l.route.Form == nil {
		return false
	}
	entry := catalogue.Lookup(l.route.Form.Command)
	if entry == nil || !entry.Overt {
		return false
	}
	plainlyRuns := func(form catalogue.Form) bool { return form.Effect == catalogue.Run && !form.Rare }
	isInterpreter := slices.ContainsFunc(entry.Forms, plainlyRuns)
	switch {
	case l.Rule.Effect != policy.Deny:
		return true
	case !isCatchAll(l.Rule):
		return !isInterpreter
	case l.Rule.Action == "webfetch": // whoever allows an interpreter has only switched a tool off
		return isInterpreter
	default:
		return l.Rule.Action != l.Request.Action || l.Rule.Action == p.Generation.Shell
	}
}

// repeatsDefaultAsk reports whether a rule asks about commands that the agent's catch-all asks about anyway.
func (p *Pass) repeatsDefaultAsk(agent *opencode.Agent, r *opencode.Rule) bool {
	if r.Effect != policy.Ask {
		return false
	}
	position := max(slices.Index(agent.Rules, r), 0)
	for _, earlier := range slices.Backward(agent.Rules[:position]) {
		switch {
		case earlier.Unknown, earlier.Effect == policy.Allow && earlier.MayOverlap(r.Scope):
			return false
		case isCatchAll(earlier) && earlier.Scope.Action.Match(p.Generation.Shell):
			return earlier.Effect == policy.Ask
		}
	}
	return false
}

// delegatesPastLock reports whether an agent that is denied both edits and the shell has another make an edit.
func (p *Pass) delegatesPastLock(l leak) bool {
	isLocked := l.Rule.Effect == policy.Deny && l.Rule.Resource == "*" && !l.Agent.Offered(p.Generation.Shell)
	// An agent whose own allows are shadowed was meant to have a shell.
	allowsCommand := func(r *opencode.Rule) bool {
		return r.Effect == policy.Allow && r.Action == p.Generation.Shell && !isCatchAll(r)
	}
	return isLocked && l.Request.Action == "edit" && l.route.Kind == routes.Subagent && l.route.Plain &&
		!slices.ContainsFunc(l.Agent.Own, allowsCommand)
}

var (
	speaksOfDelegating  = lazy.Regexp(`(?i)orchestrat|delegat|coordinat|dispatch`)
	deniesThatDelegates = lazy.Regexp(`(?i)(\bno|not|n't|never|without) (\w+ )?delegat`)
)

// isMeantToDelegate reports whether an agent's name or description says that it hands work to others.
func (p *Pass) isMeantToDelegate(agent *opencode.Agent) bool {
	about := p.nameAndDescription(agent.ID)
	return speaksOfDelegating().MatchString(about) && !deniesThatDelegates().MatchString(about)
}

func (p *Pass) reportLeaks(cause opening, leaks []leak) {
	first := p.mostTelling(leaks)
	at := cause.rule
	if at == nil {
		at = first.Rule
	}
	f := finding.Finding{
		Level:   cause.level,
		Message: leakMessage(at, first, leaks),
		Advice:  p.adviseOn(first.Agent, first.route),
		Related: leakPlaces(at, first, leaks),
	}
	switch {
	case cause.rule == nil:
		f.Advice += otherKinds(first, leaks)
	case cause.level == finding.Note:
		f.Habit = "note"
	case first.route.Kind == routes.Shell:
		f.Habit = "command"
		p.offerGuards(&f, at, leaks)
	default:
		f.Habit = "delegation"
		f.Fix = p.delegationFix(first.Agent, at)
	}
	p.ReportRule(at, f)
}
