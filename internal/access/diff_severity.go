package access

import (
	"cmp"
	"slices"

	"ocvet/internal/inventory"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
	"ocvet/internal/prove/routes"
)

// A severity only puts changes in order, so the numbers mean nothing by themselves.
const (
	forLostPrompt      = 10
	forLostDeny        = 2
	forWrittenRule     = 6
	forRiskyAction     = 8
	forOutwardAction   = 4
	forEachPowerStep   = 3
	forSkillScript     = 16
	forInventoryChange = 30
	forAutoAccept      = 50
)

// powersByHarm lists the powers from the least harmful.
var powersByHarm = []routes.Power{
	routes.ReachNetwork, routes.WriteFiles, routes.ReadSecrets, routes.ChangeRules, routes.RunAnything,
}

func harmOf(ability routes.Ability) int { return slices.Index(powersByHarm, ability.Power) + 1 }

// worstFirst orders abilities by harm. Those that take no trick come before all others.
func worstFirst(abilities []routes.Ability) []routes.Ability {
	weight := func(ability routes.Ability) int {
		if ability.Route.Plain && ability.Route.Kind != routes.Redirect {
			return len(powersByHarm) + harmOf(ability)
		}
		return harmOf(ability)
	}
	return slices.SortedFunc(slices.Values(abilities), func(a, b routes.Ability) int { return weight(b) - weight(a) })
}

// severityOf is zero for a narrowing.
func severityOf(change prove.Change, opens []routes.Ability) int {
	if !change.Widens() {
		return 0
	}
	if change.Cause == prove.CauseAutoAccept {
		return forAutoAccept
	}
	severity := actionSeverity(change.Request.Action)
	if change.After == policy.Allow {
		severity += forLostPrompt
	}
	if change.Before == policy.Deny {
		severity += forLostDeny
	}
	// A rule that names something was written with more care than a catch-all.
	if old := change.OldRule; old != nil && old.Form != opencode.BuiltIn && old.Resource != "*" {
		severity += forWrittenRule
	}
	if len(opens) > 0 {
		severity += forEachPowerStep * harmOf(worstFirst(opens)[0])
	}
	return severity
}

func actionSeverity(action string) int {
	switch opencode.V2.Action(action) {
	case opencode.V2.Shell, "edit", "read", opencode.OutsideAction:
		return forRiskyAction
	case opencode.V2.Subagent, "webfetch", opencode.UseServer, opencode.UseProvider, opencode.UsePlugin:
		return forOutwardAction
	default:
		return 0
	}
}

func inventorySeverity(change inventory.Change) int {
	switch {
	case !change.Widens():
		return 0
	case change.Kind == inventory.SkillScript: // an agent must still ask to run it
		return forSkillScript
	default:
		return forInventoryChange
	}
}

// sortWorstFirst puts widenings before narrowings, and internal agents last.
func sortWorstFirst(changes []Change) {
	// A stable sort would move these large values far more often.
	slices.SortFunc(changes, func(x, y Change) int {
		if order := cmp.Or(x.rank()-y.rank(), y.severity-x.severity); order != 0 {
			return order
		}
		return cmp.Or(x.Compare(y.Place), x.foundAs-y.foundAs)
	})
}

func (c *Change) rank() int {
	rank := 0
	if !c.Widens {
		rank++
	}
	if c.Internal {
		rank += 2
	}
	return rank
}
