package routes

import (
	"slices"

	"ocvet/internal/catalogue"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// A survey runs in every check, so its work must stay in step with the size of
// the files. It needs each rule that opens a route and each restriction that has
// one, but not every pair of the two.
const (
	// mostThorough is how many restrictions of a sort get all their routes, for one
	// agent. They show every rule that opens one, so for the rest any route will do.
	mostThorough = 3
	// mostThoroughAgain is the same for all the setups together that share a file with an earlier one.
	mostThoroughAgain = 40
	// mostDelegated is the same for the routes through others, for all the agents that can call the same ones.
	mostDelegated = 12
	// mostRepeated is how many restrictions of each action are looked at again,
	// for a further agent with the same shell or a further setup with the same file.
	mostRepeated = 4
	// mostWhole is how many setups that share a file have all their agents looked at.
	mostWhole = 10
)

// sort is what the targets have in common that the same commands get.
type sort struct {
	effect       catalogue.Effect
	isBelowStart bool
}

type delegatedSort struct {
	sort
	reach *reach
}

// surveyed is what a finder knows from the setups that it has surveyed.
type surveyed struct {
	agents map[*opencode.Agent]bool
	layers map[*opencode.Layer]bool
	// bypassed are the places of the restrictions that have a route.
	bypassed map[source.Span]bool
	// searchedAgain counts thorough searches in the setups that share a file with an earlier one.
	searchedAgain map[sort]int
	// sharing counts those setups.
	sharing int
}

func newSurveyed() surveyed {
	return surveyed{
		agents:        map[*opencode.Agent]bool{},
		layers:        map[*opencode.Layer]bool{},
		bypassed:      map[source.Span]bool{},
		searchedAgain: map[sort]int{},
	}
}

// Survey returns the bypasses of the restrictions that a setup's files spell
// out. It leaves out what an earlier setup with the same files has shown.
func (f *Finder) Survey(setup *opencode.Setup) []Bypass {
	setup = setup.Approved()
	isNew := func(agent *opencode.Agent) bool { return !f.surveyed.agents[agent] }
	if setup.Fatal() != nil || !slices.ContainsFunc(setup.Agents, isNew) {
		return nil
	}
	v := f.newSurvey(setup)
	var bypasses []Bypass
	for _, agent := range setup.Agents {
		f.surveyed.agents[agent] = true
		if agent.Internal() {
			continue
		}
		for _, bypass := range v.next(agent).bypasses() {
			f.surveyed.bypassed[bypass.Rule.At()] = true
			bypasses = append(bypasses, bypass)
		}
	}
	for _, layer := range setup.Layers {
		f.surveyed.layers[layer] = true
	}
	return bypasses
}

// CountBypassed returns how many written restrictions have a route, in all the
// setups that the finder has surveyed and in these.
func (f *Finder) CountBypassed(setups []*opencode.Setup) int {
	for _, setup := range setups {
		f.Survey(setup)
	}
	return len(f.surveyed.bypassed)
}

// survey is the look at one setup, an agent at a time.
type survey struct {
	*Search
	agent *opencode.Agent
	// position counts the agents so far.
	position int
	// sharesFiles is set if an earlier setup has some of its rules.
	sharesFiles bool
	// hasSeenOrdinary is set once an agent with no rules of its own has shown what the top-level rules open.
	hasSeenOrdinary bool
	// searched counts the thorough searches so far, which stop at the limit.
	searched map[sort]int
	limit    int
	// lookedAt holds the shells of the agents so far.
	lookedAt map[*shell]bool
	// delegated counts the thorough searches for routes through others.
	delegated map[delegatedSort]int
}

func (f *Finder) newSurvey(setup *opencode.Setup) *survey {
	v := &survey{Search: f.In(setup), limit: mostThorough, lookedAt: map[*shell]bool{}, delegated: map[delegatedSort]int{}}
	v.sharesFiles = slices.ContainsFunc(setup.Layers, func(layer *opencode.Layer) bool {
		return f.surveyed.layers[layer] && len(layer.Rules) > 0
	})
	if v.sharesFiles {
		f.surveyed.sharing++
		v.searched = f.surveyed.searchedAgain
		v.limit = mostThoroughAgain
	}
	return v
}

func (v *survey) next(agent *opencode.Agent) *survey {
	v.agent = agent
	v.position++
	if !v.sharesFiles {
		v.searched = map[sort]int{}
	}
	return v
}

// isFresh reports whether a rule is written in a file that no earlier setup has.
func (v *survey) isFresh(rule *opencode.Rule) bool {
	return rule != nil && rule.Layer != nil && !v.finder.surveyed.layers[rule.Layer]
}

// isNew reports whether nothing that was surveyed so far has a rule. Once an
// agent with no rules of its own was, only a later agent's own rules are new.
func (v *survey) isNew(rule *opencode.Rule) bool {
	return v.isFresh(rule) && (!v.hasSeenOrdinary || rule.Agent != "")
}

func (v *survey) bypasses() []Bypass {
	// Among many like projects, the first agent stands for all that the new files do not name.
	isBrief := v.sharesFiles && v.finder.surveyed.sharing > mostWhole
	isSpokenFor := isBrief && v.position > 1 && !slices.ContainsFunc(v.agent.Own, v.isFresh)
	addsOpeners := slices.ContainsFunc(v.agent.Rules, v.mayOpenAnew)
	if isSpokenFor && (!addsOpeners || len(v.agent.Own) == 0) {
		return nil
	}
	var all []Bypass
	for _, action := range v.Actions() {
		unseen, seen := v.sortOut(action, isSpokenFor)
		if !addsOpeners {
			seen = nil
		}
		open, closed := v.bypassesOf(v.agent, unseen, v.enoughRoutes)
		reopened, _ := v.bypassesOf(v.agent, seen, v.newRoutes)
		all = slices.Concat(all, open, v.partialBypasses(v.agent, action, closed), reopened)
	}
	v.lookedAt[v.actorOf(v.agent).shell] = true
	v.hasSeenOrdinary = v.hasSeenOrdinary || len(v.agent.Own) == 0 && !v.sharesFiles
	return all
}

// sortOut parts an action's written restrictions into those to search, and a
// few of those that were searched before, to try against new rules.
func (v *survey) sortOut(action string, onlyOwn bool) (unseen, seen []restriction) {
	isSameShell := v.lookedAt[v.actorOf(v.agent).shell]
	for _, r := range v.restrictions(v.agent, action) {
		if !r.rule.Plain() || onlyOwn && r.rule.Agent == "" {
			continue
		}
		wasSearched := !v.isFresh(r.rule)
		if !wasSearched && r.rule.Agent == "" && v.finder.surveyed.bypassed[r.rule.At()] {
			wasSearched = len(v.agent.Own) > 0 && v.hasSeenOrdinary || isSameShell && len(unseen) >= mostRepeated
		}
		if !wasSearched {
			unseen = append(unseen, r)
		} else if len(seen) < mostRepeated {
			seen = append(seen, r)
		}
	}
	return unseen, seen
}

// mayOpenAnew reports whether a rule is a new allow of grep or edit, or of a command that the catalogue has a use for.
func (v *survey) mayOpenAnew(rule *opencode.Rule) bool {
	if rule.Effect != policy.Allow || !v.isNew(rule) {
		return false
	}
	if !rule.Scope.Action.Match(v.setup.Generation.Shell) {
		return rule.Scope.Action.Match(grepAction) || rule.Scope.Action.Match(editAction)
	}
	opener := newAllow(policy.NoRule, rule.Scope.Resource, rule.Substituted)
	return opener.hasGap || v.finder.hasFormFor(opener.head) || len(v.finder.projectFormsFor(opener.head)) > 0
}

// enoughRoutes returns all routes to the first goals of a sort, and some to the others.
func (v *survey) enoughRoutes(g *goal) []Route {
	key := sort{effect: g.effect, isBelowStart: g.isBelowStart()}
	v.searched[key]++
	if v.searched[key] <= v.limit {
		return v.thoroughRoutes(g, key)
	}
	routes := v.quickRoutes(g)
	if v.sharesFiles {
		routes = append(v.newCommands(g), routes...)
	}
	if len(routes) == 0 {
		return v.thoroughRoutes(g, key)
	}
	return routes
}

// thoroughRoutes returns all routes to a goal. Among very many agents, it stops at an agent's own if it has any.
func (v *survey) thoroughRoutes(g *goal, key sort) []Route {
	among := delegatedSort{sort: key, reach: v.reachOf(v.agent)}
	v.delegated[among]++
	if v.delegated[among] > mostDelegated {
		if own := v.ownRoutes(v.agent, g); len(own) > 0 {
			plainestFirst(own)
			return own
		}
	}
	return v.routes(v.agent, g)
}

// quickRoutes returns a few routes that cost little to find. Other spellings
// are among them, since each restricted command has its own.
func (v *survey) quickRoutes(g *goal) []Route {
	a := v.actorOf(v.agent)
	var routes []Route
	for _, p := range a.shell.spellingsThrough(g.target) {
		routes = append(routes, a.shellRoute(v.agent, p))
	}
	if len(routes) == 0 {
		routes = a.configRoutes(v.agent, g)
	}
	if len(routes) > 0 {
		return routes
	}
	if p, passes := a.shell.anyPassage(g.target); passes {
		return []Route{a.shellRoute(v.agent, p)}
	}
	return nil
}

// newRoutes returns the routes that new rules open.
func (v *survey) newRoutes(g *goal) []Route {
	a := v.actorOf(v.agent)
	routes := slices.Concat(v.newCommands(g), a.grepRoutes(v.agent, g), a.configRoutes(v.agent, g))
	for _, p := range a.shell.spellingsThrough(g.target) {
		routes = append(routes, a.shellRoute(v.agent, p))
	}
	if v.hasSeenOrdinary {
		routes = append(routes, a.projectRoutes(v.agent)...)
	}
	return slices.DeleteFunc(routes, func(route Route) bool { return !v.isNew(route.Rule) })
}

func (v *survey) newCommands(g *goal) []Route {
	a := v.actorOf(v.agent)
	var routes []Route
	for _, allow := range a.shell.allows {
		if !v.isNew(a.shellRules[allow.rule].rule) {
			continue
		}
		if p, passes := a.shell.firstThrough(allow, g.target); passes {
			routes = append(routes, a.shellRoute(v.agent, p))
		}
	}
	return routes
}
