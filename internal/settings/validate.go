package settings

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ocvet/internal/opencode"
	"ocvet/internal/schema"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
)

func shape(ruleIDs []string) *schema.Shape {
	effect := schema.Words("allow", "ask", "deny")
	levels := schema.Fields{}
	for _, id := range ruleIDs {
		levels[id] = schema.Words("off", "note", "warning", "error")
	}
	return schema.Object(schema.Fields{
		"$schema": schema.Text,
		"host":    schema.Words("v1", "v2", "auto"),
		"exclude": schema.List(schema.TextThat("a glob with its brackets closed", doublestar.ValidatePattern)),
		"global":  schema.List(schema.TextThat("a folder inside the repository", filepath.IsLocal)),
		"rules":   schema.Object(levels),
		"assert": schema.List(schema.Object(schema.Fields{
			"agents": schema.Texts, "action": schema.Text, "resource": schema.Text, "reason": schema.Text,
			"effect": schema.Either(effect, schema.List(effect)),
		}, "action", "resource", "effect")),
	})
}

// validate returns the first mistake. Nothing is skipped, as a mistake that
// passes in silence could switch an assertion off.
func validate(root *source.Node, ruleIDs []string) error {
	for _, later := range root.Duplicates() {
		return &Error{later.Head(), fmt.Sprintf("%q is written twice", later.Name())}
	}
	if problems := schema.Check(root, shape(ruleIDs)).Problems; len(problems) > 0 {
		return describe(problems[0])
	}
	actions := slices.Concat(opencode.V1.Actions, opencode.V2.Actions)
	for _, assertion := range root.Get("assert").Elements() {
		for _, list := range []*source.Node{assertion.Get("effect"), assertion.Get("agents")} {
			if list.Is(source.Array) && len(list.Items) == 0 {
				return &Error{list.Span, fmt.Sprintf("%q is empty", list.Name())}
			}
		}
		for _, pattern := range []*source.Node{assertion.Get("action"), assertion.Get("resource")} {
			if len(pattern.Text) > opencode.MaxPatternLength {
				return &Error{pattern.Span, fmt.Sprintf("this pattern is longer than %d bytes", opencode.MaxPatternLength)}
			}
		}
		action := assertion.Get("action")
		if meant := spelling.Closest(action.Text, actions); meant != "" && meant != action.Text && !strings.ContainsAny(action.Text, "*?") {
			return &Error{action.Span, fmt.Sprintf("no request has the action %q; write %q", action.Text, meant)}
		}
	}
	return nil
}

func describe(p schema.Problem) error {
	name := cmp.Or(p.Node.Path(), "the file")
	err := &Error{p.Node.Span, fmt.Sprintf("%s must be %s", name, p.Want)}
	switch p.Kind {
	case schema.MissingKey:
		err = &Error{p.Node.Head(), fmt.Sprintf("%q is missing", p.Want)}
	case schema.UnknownKey:
		err = &Error{p.Node.Head(), "there is no setting " + name}
	default:
	}
	if p.Meant != "" {
		err.Cause += fmt.Sprintf("; write %q", p.Meant)
	}
	return err
}
