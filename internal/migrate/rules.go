package migrate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/migrate/outline"
	"ocvet/internal/opencode"
	"ocvet/internal/prove"
	"ocvet/internal/source"
)

// What a comment starts with that stands for a setting or a rule.
const (
	noEffect = "No effect on V1:"
	notOnV2  = "Not on V2:"
)

// rulesByHolder groups a layer's rules by the permission or tools value that they are in.
func rulesByHolder(layer *opencode.Layer) map[*source.Node][]*opencode.Rule {
	rules := map[*source.Node][]*opencode.Rule{}
	for _, rule := range layer.Rules {
		holder := rule.Item
		if rule.ActionNode != nil {
			holder = rule.ActionNode.Parent
		}
		rules[holder] = append(rules[holder], rule)
	}
	return rules
}

// replacedRules returns the rules that V1 replaces with one that always loads
// beside them. One that loses to another folder's may count for someone else.
func replacedRules(s *opencode.Setup) map[*opencode.Rule]bool {
	type slot struct{ folder, agent, action string }
	slotOf := func(rule *opencode.Rule) slot {
		return slot{folder: rule.Layer.Folder, agent: rule.Agent, action: rule.Action}
	}
	counting := slices.Clone(s.Top)
	for _, agent := range s.Agents {
		counting = append(counting, agent.Own...)
	}
	filled := map[slot]bool{}
	for _, rule := range counting {
		filled[slotOf(rule)] = true
	}
	replaced := map[*opencode.Rule]bool{}
	for _, rule := range s.Overwritten {
		replaced[rule] = filled[slotOf(rule)]
	}
	// A file that is loaded twice replaces itself.
	for _, rule := range counting {
		delete(replaced, rule)
	}
	return replaced
}

// markRepeatedTools follows V1, where of write, patch and edit in one tools object only the last counts.
func (c *converter) markRepeatedTools(rules []*opencode.Rule) {
	seen := map[string]bool{}
	for _, rule := range slices.Backward(rules) {
		if rule.Form == opencode.Switched && seen[rule.Action] {
			c.replaced[rule] = true
		}
		seen[rule.Action] = true
	}
}

// convertRules makes one list of the tools and the permission of a config or an agent.
func (c *converter) convertRules(holder *outline.Entry) {
	tools, permission := holder.Get("tools"), holder.Get("permission")
	list := cmp.Or(permission, tools)
	if list == nil {
		return
	}
	var rows []*outline.Entry
	if tools != nil && tools != list {
		rows = append(rows, outline.Remark(tools.Remarks))
		tools.Remarks = outline.Remarks{}
	}
	rows = slices.Concat(rows, c.rowsOf(tools), c.rowsOf(permission))
	if tools != list {
		tools.Remove()
	}
	list.Become(outline.List("", rows...))
	list.Rename(opencode.V2.RulesKey)
	if len(list.Children()) == 0 {
		list.Remove()
	}
}

// rowsOf returns the rules of a permission or tools value in V1's order, with their comments.
func (c *converter) rowsOf(entry *outline.Entry) []*outline.Entry {
	if entry == nil {
		return nil
	}
	rules := c.rules[entry.Node]
	c.markRepeatedTools(rules)
	leaves := make([]*source.Node, len(rules))
	for i, rule := range rules {
		leaves[i] = rule.EffectNode
	}
	remarks, footer := entry.Dissolve(leaves)
	var rows []*outline.Entry
	for _, rule := range rules {
		own := c.rowsFor(rule)
		own[0].From = rule.At()
		own[0].Above = append(remarks[rule.EffectNode].Above, own[0].Above...)
		own[0].After = cmp.Or(remarks[rule.EffectNode].After, own[0].After)
		rows = append(rows, own...)
	}
	return append(rows, outline.Remark(outline.Remarks{Above: footer}))
}

// rowsFor returns at least one row for a rule, if only a place for its comments.
func (c *converter) rowsFor(rule *opencode.Rule) []*outline.Entry {
	carried := c.carry(rule)
	if c.replaced[rule] || len(carried) == 0 {
		return []*outline.Entry{c.epitaph(rule)}
	}
	if rule.Form == opencode.Switched && rule.EffectNode.Substituted {
		c.obstructLogic(rule.EffectNode)
	}
	rows := make([]*outline.Entry, len(carried))
	for i, restated := range carried {
		rows[i] = c.row(c.file, restated)
		if c.FitOf(rule) == prove.Placebound && restated.Key() != c.Unchanged(rule).Key() {
			rows[i].After = outline.Comment(c.file.doc, standsFor(rule))
		}
	}
	return rows
}

// epitaph returns what stands where a rule was that is not carried over.
func (c *converter) epitaph(rule *opencode.Rule) *outline.Entry {
	var reason string
	switch fit := c.FitOf(rule); {
	case fit == prove.Placebound && !c.replaced[rule]:
		reason = "V2 needs a full path here:"
	case fit == prove.Retired && rule.Effect.Restricts():
		reason = notOnV2
		c.note(rule.At(), fmt.Sprintf("V2 has no %s action, so this rule is now a comment", rule.Action))
	case fit == prove.Retired, c.isRepeated(rule):
		return outline.Remark(outline.Remarks{})
	default:
		reason = noEffect
		c.note(rule.At(), fmt.Sprintf("%s had no effect on V1, so it is now a comment", asWritten(rule)))
	}
	comment := outline.Comment(c.file.doc, reason+" "+asWritten(rule))
	return outline.Remark(outline.Remarks{Above: []string{comment}})
}

// asWritten names a rule with its pattern as the file has it.
func asWritten(rule *opencode.Rule) string {
	return fmt.Sprintf("%s %s %s", rule.EffectText(), rule.Action, writtenPattern(rule))
}

func writtenPattern(rule *opencode.Rule) string {
	return source.Quote(cmp.Or(rule.ResourceNode.Written(), "*"))
}

func standsFor(rule *opencode.Rule) string { return "for V1's " + writtenPattern(rule) }

// isRepeated reports whether a rule that is carried over says the same, as edit often does beside write.
func (c *converter) isRepeated(rule *opencode.Rule) bool {
	key := c.Unchanged(rule).Key()
	return slices.ContainsFunc(c.layer.Rules, func(other *opencode.Rule) bool {
		return other.Agent == rule.Agent && other.Effect == rule.Effect && !c.replaced[other] &&
			c.FitOf(other) == prove.Portable && c.Unchanged(other).Key() == key
	})
}

// row writes a restated rule. Each part that is as it was keeps its text, with any placeholder.
func (c *carrier) row(f *file, rule *opencode.Rule) *outline.Entry {
	action, pattern := rule.Scope.Action.String(), rule.Scope.Resource.String()
	actionText := source.Quote(action)
	if node := rule.ActionNode; node != nil && node.Substituted && node.Text == action {
		actionText = outline.JSON(node)
	}
	resourceText := source.Quote(c.withTilde(action, pattern))
	if rule.ResourceNode != nil && c.Unchanged(rule).Key() == rule.Key() {
		resourceText = outline.JSON(rule.ResourceNode)
	}
	if !rule.Substituted && !f.doc.Root.YAML {
		// What is plain text in a frontmatter must not become a placeholder in a config.
		resourceText = strings.NewReplacer("{env:", `\u007benv:`, "{file:", `\u007bfile:`).Replace(resourceText)
	}
	effectText := source.Quote(string(rule.Effect))
	if node := rule.EffectNode; node != nil && node.Substituted {
		effectText = outline.JSON(node)
	}
	return ruleRow(actionText, resourceText, effectText)
}

// withTilde shortens a path in the home folder, where V2 expands it again.
func (c *carrier) withTilde(action, pattern string) string {
	inside, inHome := strings.CutPrefix(pattern, filepath.ToSlash(c.V1.SearchPath.Home)+"/")
	if inHome && slices.Contains(opencode.PathActions, action) {
		return "~/" + inside
	}
	return pattern
}

// ruleRow returns a rule whose parts are given in JSON.
func ruleRow(action, resource, effect string) *outline.Entry {
	return outline.Row(
		outline.Literal("action", action), outline.Literal("resource", resource), outline.Literal("effect", effect))
}
