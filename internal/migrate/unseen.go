package migrate

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// A project may be migrated without the global config that V2 reads before it.
// What is added to it must then be safe whatever that config holds.

const leftToGlobalConfig = "run ocvet migrate --live; added here, this could lift a deny of the global config, " +
	"or bring back an agent that it disables"

// lacksGlobalFolder reports whether the stage is a project whose global folder was not seen.
func (s *stage) lacksGlobalFolder() bool {
	return !s.isGlobal() && !s.v1.Live() && !slices.ContainsFunc(s.v1.Layers, s.v1.IsGlobal)
}

// mayDeclare reports whether settings and rules may be added for an agent. On V2,
// to declare one undoes an earlier file's disabling of it.
func (c *carrier) mayDeclare(agentID string) bool {
	declaresIt := func(layer *opencode.Layer) bool { return declares(layer, agentID) }
	return !c.stage.lacksGlobalFolder() || slices.ContainsFunc(c.V2.Layers, declaresIt)
}

// mayAdd reports whether a rule may be added to an agent's list or, given "", to
// the top-level one. An ask or an allow would beat an unseen deny, so it must be
// one that V1 applied from the project for that list anyway.
func (c *carrier) mayAdd(rule *opencode.Rule, agentID string) bool {
	if !c.stage.lacksGlobalFolder() {
		return true
	}
	isOwn := isWritten(rule) && !c.wasIgnored(rule) && (rule.Agent == "") == (agentID == "")
	isSafe := rule.Effect == policy.Deny || isOwn
	return isSafe && (agentID == "" || c.mayDeclare(agentID))
}

// markAsV2 gives a changed project a list of rules if it has none, since that is
// what tells a later run, and V1 itself, that the files are V2's.
func (m *migration) markAsV2(s *stage, now *opencode.Setup) {
	isMarked := func(layer *opencode.Layer) bool { return layer.IsConfig() && hasRuleList(layer.Doc.Root) }
	changes := func(layer *opencode.Layer) bool {
		f := m.files[layer.Doc.File.Real]
		return f != nil && f.changed()
	}
	if !s.lacksGlobalFolder() || slices.ContainsFunc(now.Layers, isMarked) || !slices.ContainsFunc(now.Layers, changes) {
		return
	}
	f := m.firstConfig(s, now)
	if f != nil {
		f.ruleList("")
	}
}

// doubtGlobalFolder says that nothing is proven of the project on top of a global config.
func (s *stage) doubtGlobalFolder() remark {
	return remark{
		kind: Unproven, subject: "file", at: s.anyPlace(),
		message: "the global config was not seen. V1 merged this project with it by key, and on V2 the project " +
			"comes last, where it can lift a deny or bring back a disabled agent",
		advice: "prefer ocvet migrate --live, which sees both; once the files are V2's, run ocvet check --live",
	}
}
