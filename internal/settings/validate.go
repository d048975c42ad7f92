package settings

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ocvet/internal/inventory"
	"ocvet/internal/opencode"
	"ocvet/internal/prove/routes"
	"ocvet/internal/schema"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
)

// Shape is the form of a settings file that may name the rules.
func Shape(ruleIDs []string) *schema.Shape {
	levels := schema.Fields{}
	for _, id := range ruleIDs {
		levels[id] = schema.Words("off", "note", "warning", "error")
	}
	globs := schema.List(schema.TextThat("a glob with its brackets closed", doublestar.ValidatePattern))
	override := schema.Object(schema.Fields{"paths": globs, "rules": schema.Object(levels)}, "paths", "rules")
	return schema.Object(schema.Fields{
		"$schema":       schema.Text,
		"host":          schema.Words("v1", "v2", "auto"),
		"exclude":       globs,
		"global":        schema.List(schema.TextThat("a folder inside the repository", filepath.IsLocal)),
		"rules":         schema.Object(levels),
		"overrides":     schema.List(override),
		"accept":        acceptShape(),
		"approve":       approveShape(),
		"requirePinned": schema.Bool,
		"tools":         schema.Texts,
		"assert":        schema.List(assertionShape()),
	})
}

func assertionShape() *schema.Shape {
	effect := schema.Words("allow", "ask", "deny")
	return schema.Object(schema.Fields{
		"agents":   schema.Texts,
		"action":   schema.Text,
		"resource": schema.Text,
		"effect":   schema.Either(effect, schema.List(effect)),
		"reason":   schema.Text,
		"accept":   acceptShape(),
	}, "action", "resource", "effect")
}

func approveShape() *schema.Shape {
	fits := func(pattern string) bool { return len(pattern) <= opencode.MaxPatternLength }
	pattern := schema.TextThat(fmt.Sprintf("a pattern of at most %d bytes", opencode.MaxPatternLength), fits)
	kinds := schema.Fields{}
	for _, kind := range inventory.Kinds {
		kinds[string(kind)] = schema.List(pattern)
	}
	return schema.Object(kinds)
}

func acceptShape() *schema.Shape {
	var kinds []string
	for _, kind := range routes.Kinds {
		kinds = append(kinds, string(kind))
	}
	return schema.Either(schema.Words("all"), schema.List(schema.Words(kinds...)))
}

// validate returns the first mistake. Nothing is skipped, as a mistake that
// passes in silence could switch an assertion off.
func (p Parser) validate(doc *source.Document) error {
	if doc.Err != nil {
		return p.mistake(doc.Err.At, "%s", strings.TrimSuffix(doc.Err.Cause+"; "+doc.Err.Advice, "; "))
	}
	for _, later := range doc.Root.Duplicates() {
		return p.mistake(later.Head(), "%q is written twice", later.Name())
	}
	if problems := schema.Check(doc.Root, Shape(p.RuleIDs)).Problems; len(problems) > 0 {
		return p.describe(problems[0])
	}
	for _, assertion := range doc.Root.Get("assert").Elements() {
		if err := p.validateAssertion(assertion); err != nil {
			return err
		}
	}
	return nil
}

func (p Parser) describe(problem schema.Problem) error {
	name := cmp.Or(problem.Node.Path(), "the file")
	advice := ""
	if problem.Meant != "" {
		advice = fmt.Sprintf("; write %q", problem.Meant)
	}
	switch problem.Kind {
	case schema.MissingKey:
		return p.mistake(problem.Node.Head(), "%q is missing%s", problem.Want, advice)
	case schema.UnknownKey:
		if problem.Node.Parent.Name() == "rules" && advice == "" {
			advice = p.ruleAdvice(problem.Node.Name())
		}
		return p.mistake(problem.Node.Head(), "there is no setting %s%s", name, advice)
	default:
		return p.mistake(problem.Node.Span, "%s must be %s%s", name, problem.Want, advice)
	}
}

func (p Parser) ruleAdvice(written string) string {
	near := spelling.Near(written, p.RuleIDs)
	if len(near) == 0 {
		return "; ocvet rules lists the rules"
	}
	return `; write "` + strings.Join(near, `" or "`) + `"`
}

func (p Parser) validateAssertion(assertion *source.Node) error {
	for _, key := range []string{"effect", "agents"} {
		if list := assertion.Get(key); list.Is(source.Array) && len(list.Items) == 0 {
			return p.mistake(list.Span, "%q is empty", key)
		}
	}
	for _, key := range []string{"action", "resource"} {
		if pattern := assertion.Get(key); len(pattern.Text) > opencode.MaxPatternLength {
			return p.mistake(pattern.Span, "this pattern is longer than %d bytes", opencode.MaxPatternLength)
		}
	}
	return nil
}
