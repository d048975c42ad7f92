package prove

import (
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Fit says how well V2 can express a V1 rule.
type Fit uint8

// The fits.
const (
	// Portable is a rule that V2 can say in the same way.
	Portable Fit = iota
	// Retired is about a tool that V2 does not have.
	Retired
	// Misnamed has an action that no V1 request has, such as write.
	Misnamed
	// DeadPath is a path that V1 never matched, but that V2 would.
	DeadPath
	// Placebound means something else wherever the project or the home folder
	// is: a path above the project, or a command that starts with ~.
	Placebound
)

// FitOf judges a V1 rule by its action and its pattern.
func (x *Crossing) FitOf(rule *opencode.Rule) Fit {
	action, pattern := actionOf(rule), rule.Scope.Resource.String()
	switch {
	case opencode.V1.Misnamed[action] != "":
		return Misnamed
	case slices.Contains(opencode.V1.Retired, action), slices.Contains(opencode.V1.Actions, action) && !onV2(action):
		return Retired
	case opencode.IsFileAction(action):
		return fitOfPath(pattern)
	case action == opencode.OutsideAction && pattern != x.readByV2(rule, action):
		return DeadPath
	case action == opencode.V1.Shell && pattern != x.readByV2(rule, action):
		return Placebound
	default:
		return Portable
	}
}

// actionOf returns a rule's action. ocvet's own key "bas?" means the action alone,
// and so does one such as "bash *", since no action has a space.
func actionOf(rule *opencode.Rule) string {
	key := strings.TrimSuffix(rule.Scope.Action.String(), " *")
	if key == opencode.ProjectKey(rule.Action) {
		return rule.Action
	}
	return key
}

// readByV2 returns what V2 makes of a rule's pattern as it is written.
func (x *Crossing) readByV2(rule *opencode.Rule, action string) string {
	if rule.ResourceNode == nil {
		return rule.Scope.Resource.String()
	}
	return policy.Compile(opencode.V2.Expand(action, rule.ResourceNode.Text, x.V1.SearchPath.Home)).String()
}

// Unchanged returns a rule with V2's name for its action, and with its pattern
// as V2 reads the same text.
func (x *Crossing) Unchanged(rule *opencode.Rule) *opencode.Rule {
	action := opencode.V2.Action(actionOf(rule))
	return x.Reworded(rule, action, x.readByV2(rule, action))
}

// Reworded returns a copy of a rule with other patterns. It keeps its place in the file.
func (x *Crossing) Reworded(rule *opencode.Rule, action, pattern string) *opencode.Rule {
	reworded := *rule
	reworded.Scope = x.scope(action, pattern)
	if rule.ActionNode == nil || !rule.ActionNode.Substituted {
		reworded.Action = action
	}
	if rule.ResourceNode == nil || !rule.ResourceNode.Substituted {
		reworded.Resource = opencode.Shown(pattern)
	}
	return &reworded
}

// Exactly returns the V2 rules that match just what a V1 rule does, for a start
// at the top of this very project.
func (x *Crossing) Exactly(rule *opencode.Rule) []*opencode.Rule {
	action := opencode.V2.Action(actionOf(rule))
	pattern := rule.Scope.Resource.String()
	switch fit := x.FitOf(rule); {
	case fit == Retired, fit == Misnamed, fit == DeadPath:
		return nil
	case opencode.IsFileAction(action):
		return x.withPatterns(rule, action, x.view.fromTop(pattern))
	case fit == Placebound:
		return x.withPatterns(rule, action, []string{pattern})
	case action == opencode.SkillAction && x.skillIDs[pattern] != "":
		return x.withPatterns(rule, action, []string{x.skillIDs[pattern]})
	default:
		return []*opencode.Rule{x.Unchanged(rule)}
	}
}

// Anywhere returns V2 rules that match at least what a V1 rule does, or was meant
// to, wherever the project and the home folder are.
func (x *Crossing) Anywhere(rule *opencode.Rule) []*opencode.Rule {
	unchanged := x.Unchanged(rule)
	action, pattern := unchanged.Scope.Action.String(), rule.Scope.Resource.String()
	switch {
	case x.FitOf(rule) != Placebound:
		return []*opencode.Rule{unchanged}
	case opencode.IsFileAction(action):
		return x.withPatterns(rule, action, fromAnyTop(pattern))
	default:
		inHome := strings.TrimPrefix(pattern, filepath.ToSlash(x.V1.SearchPath.Home))
		return []*opencode.Rule{unchanged, x.Reworded(rule, action, "/*"+inHome)}
	}
}

func (x *Crossing) withPatterns(rule *opencode.Rule, action string, patterns []string) []*opencode.Rule {
	rules := make([]*opencode.Rule, len(patterns))
	for i, pattern := range patterns {
		rules[i] = x.Reworded(rule, action, pattern)
	}
	return rules
}

// Wording turns one written V1 rule into V2 rules. Exactly is one.
type Wording func(*opencode.Rule) []*opencode.Rule

// Restate returns a list that decides V2's requests as a V1 agent's list decides V1's.
func (x *Crossing) Restate(rules []*opencode.Rule, word Wording) []*opencode.Rule {
	restated := x.oneByOne(rules, word)
	// A wildcard such as s* matches other actions on V2. Such an action gets a
	// whole list of its own at the end, which leaves nothing to the rules before it.
	for _, action := range slices.Concat([]string{opencode.V1.Shell, opencode.V1.Subagent}, opencode.PathActions) {
		if slices.ContainsFunc(rules, func(rule *opencode.Rule) bool { return x.straysOn(rule, action) }) {
			restated = append(restated, x.oneByOne(x.narrowedTo(rules, action), word)...)
		}
	}
	if x.StartsElsewhere() {
		restated = slices.Concat(restated, x.fromStart(restated, "read"), x.fromStart(restated, "edit"))
	}
	return x.followRenames(rules, restated)
}

func (x *Crossing) oneByOne(rules []*opencode.Rule, word Wording) []*opencode.Rule {
	restated := make([]*opencode.Rule, 0, len(rules))
	for _, rule := range rules {
		switch rule.Form {
		case opencode.BuiltIn:
			restated = append(restated, x.builtIn(rule)...)
		case opencode.Listed: // from a file that is V2's already
			restated = append(restated, x.Unchanged(rule))
		default:
			restated = append(restated, word(rule)...)
		}
	}
	return restated
}

// straysOn reports whether a rule with a wildcard action would treat the
// requests of a V1 action otherwise on V2.
func (x *Crossing) straysOn(rule *opencode.Rule, action string) bool {
	if !strings.ContainsAny(actionOf(rule), "*?") {
		return false
	}
	matches := rule.Scope.Action.Match(action)
	if matches != rule.Scope.Action.Match(opencode.V2.Action(action)) {
		return true
	}
	pattern := rule.Scope.Resource.String()
	expanded := pattern != x.readByV2(rule, rule.Action)
	moves := opencode.IsFileAction(action) && !slices.Equal(x.view.fromTop(pattern), []string{pattern})
	return matches && (expanded || moves)
}

// narrowedTo returns the rules that apply to an action, as rules about it alone.
func (x *Crossing) narrowedTo(rules []*opencode.Rule, action string) []*opencode.Rule {
	var narrowed []*opencode.Rule
	for _, rule := range rules {
		if rule.Scope.Action.Match(action) {
			narrowed = append(narrowed, x.Reworded(rule, action, rule.Scope.Resource.String()))
		}
	}
	return narrowed
}

// builtIn restates one of V1's own rules. Those that open OpenCode's own
// folders stand for the same folders of V2's.
func (x *Crossing) builtIn(rule *opencode.Rule) []*opencode.Rule {
	action, pattern := actionOf(rule), rule.Scope.Resource.String()
	home := x.V1.SearchPath.Home
	switch {
	case action == opencode.OutsideAction && pattern == "*":
		opened := &opencode.Rule{Rule: policy.Rule{Effect: policy.Allow}}
		return append(x.Exactly(rule), x.withPatterns(opened, action, x.folders.sources)...)
	case action == opencode.OutsideAction && (x.folders.each[pattern] || isInOwnProject(x.V1, pattern)):
		return nil
	case strings.HasSuffix(pattern, "plans/*"), strings.HasSuffix(pattern, "plans/*.md"):
		return x.withPatterns(rule, action, []string{opencode.V2.Expand(action, opencode.V2.PlanFiles, home)})
	default:
		return x.Exactly(rule)
	}
}
