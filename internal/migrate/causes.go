package migrate

import (
	"cmp"
	"fmt"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/words"
)

const skillByFolder = "V2 knows a skill by its folder, not by its name"

// cause returns the rule to look at for a change, and why it decides otherwise.
func (c *carrier) cause(found change, agentID string) (*opencode.Rule, string) {
	old, now := found.old, found.now
	isPath := opencode.IsFileAction(found.Action)
	switch {
	case now.Form == opencode.Policy:
		return now, "V1 ignored this policy"
	case !isWritten(old) && old.Agent != "":
		return now, "V1 denies this to the agent whatever its rules say, and V2 does not"
	case isWritten(now) && now.Form != opencode.Listed && opencode.V1.Misnamed[now.ActionNode.Written()] != "":
		return now, fmt.Sprintf("V2 takes %q here for a rule of its own, which V1 did not", now.ActionNode.Written())
	case isWritten(old) && old.Layer.Entry.Name == oldConfigName && c.V2 == c.stage.asIs:
		return old, "V2 does not read config.json"
	case isWritten(old) && old.Layer.Doc.File.Real == "":
		return old, "V2 does not apply this variable as V1 did; move its rules to a config"
	case c.V2 == c.stage.asIs && losesItsAction(old):
		return old, fmt.Sprintf("V2 does not take the key %q for %s", old.ActionNode.Written(), found.Action)
	case isPath && strings.HasPrefix(old.ResourceNode.Written(), ".."):
		return old, "V2 sees a path outside the project in full, not relative to the project"
	case isPath && isWritten(now) && strings.HasPrefix(now.Scope.Resource.String(), "/"):
		return now, "V2 sees a path outside the project in full, so this rule matches more than it did"
	case isPath && c.StartsElsewhere():
		return old, "V2 sees paths from the folder that it starts in, and V1 from the top of the repository or from /"
	case found.Action == opencode.V2.Shell && (startsAtHome(old) || startsAtHome(now)):
		return old, "V1 expanded ~ in a command's pattern, and V2 does not"
	case found.Action == opencode.SkillAction && c.isNewSkillID(found.Resource):
		return old, skillByFolder
	case old.Agent != "" && cmp.Or(old.Layer.ID, old.Agent) != agentID:
		return old, "V2 names an agent by its path, so this rule is another agent's there"
	case !isWritten(old) && !isWritten(now):
		return nil, defaultOf(found.Action)
	case !isWritten(old) && found.Action == opencode.OutsideAction && old.Effect == policy.Allow:
		return now, "V1 kept a folder of its own open, whatever this rule says"
	case isWritten(now):
		return now, "V1 merged rules by key, so that this one lost. V2 applies them one after the other"
	default:
		return old, "V2 does not apply this rule"
	}
}

func (c *carrier) isNewSkillID(id string) bool {
	return c.V1.Skills.ByID(id) == nil && c.V2.Skills.ByID(id) != nil
}

// losesItsAction reports whether a restated rule is under a key such as "bash *", which V2 does not
// rename as it does "bash".
func losesItsAction(rule *opencode.Rule) bool {
	action := opencode.V1.Action(rule.Action)
	key := rule.ActionNode.Written()
	return action != rule.Action && (key == opencode.GlobalKey(action) || key == opencode.ProjectKey(action))
}

func startsAtHome(rule *opencode.Rule) bool {
	return words.HasAnyPrefix(rule.ResourceNode.Written(), "~", "$HOME")
}

func defaultOf(action string) string {
	switch action {
	case opencode.OutsideAction:
		return "V1 asks before it leaves the project, and V2 does not"
	case opencode.V2.Subagent:
		return "V1 keeps plan from handing work to general, and V2 does not"
	case "question":
		return "V1 lets only build and plan ask questions, and V2 lets other agents too"
	default:
		return fmt.Sprintf("V1 restricts %s by default, and V2 does not", action)
	}
}
