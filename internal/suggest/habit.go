package suggest

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"ocvet/internal/catalogue"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

const (
	editAction  = "edit"
	fetchAction = "webfetch"
)

// habitKey is the rule that would allow a habit.
type habitKey struct {
	action, pattern string
	// agent is set if one agent's own rule asks, which no top-level rule can beat.
	agent string
}

// habit is a family of requests that ask, such as all uses of `git log`.
type habit struct {
	habitKey
	// asker is the rule that asks, or nil if none matches.
	asker *opencode.Rule
	// harmless is set for a site, and for a command that only looks. No other habit gets a rule.
	harmless bool
	// prompts counts the calls that it was part of, and ran those that were not rejected.
	prompts, ran int
	// examples are the first distinct requests of the prompts that ran and that rules could save.
	examples []example
}

// example is one request of a habit.
type example struct {
	agent   *opencode.Agent
	request policy.Request
}

func (h *habit) addExample(e example) {
	const mostExamples = 100
	if len(h.examples) < mostExamples && !slices.Contains(h.examples, e) {
		h.examples = append(h.examples, e)
	}
}

func (h *habit) declined(reason string) Declined {
	pattern := opencode.Shown(h.pattern)
	return Declined{Action: h.action, Resource: pattern, Agent: h.agent, Prompts: h.prompts, Reason: reason}
}

// isSavedIn reports whether a setup allows any of the examples.
func (h *habit) isSavedIn(setup *opencode.Setup) bool {
	return slices.ContainsFunc(h.examples, func(e example) bool { return allows(setup, e.agent, e.request) })
}

func (h *habit) rule(effect policy.Effect, pattern string) Rule {
	return Rule{Effect: effect, Action: h.action, Resource: pattern, Agent: h.agent}
}

// patternFor returns the pattern of a request's family. It leaves out operands, which is where secrets are.
func patternFor(generation *opencode.Generation, request policy.Request) string {
	switch {
	case request.Action == generation.Shell:
		return commandPattern(request.Resource)
	case request.Action == fetchAction:
		return sitePattern(request.Resource)
	case request.Action == editAction:
		return path.Join(path.Dir(request.Resource), "*")
	case slices.Contains([]string{"read", opencode.OutsideAction, opencode.SkillAction}, request.Action):
		return request.Resource
	default:
		return "*"
	}
}

func commandPattern(line string) string {
	if isInert(line) {
		return line
	}
	if entry := catalogue.Lookup(line); entry != nil {
		return entry.Command + " *"
	}
	words := strings.Fields(line)
	switch {
	case len(words) == 0:
		return "*"
	case strings.Contains(words[0], "="):
		name, _, _ := strings.Cut(words[0], "=")
		return name + "=*"
	case len(words) > 1 && catalogue.HasSubcommands(words[0]) && !strings.HasPrefix(words[1], "-"):
		return words[0] + " " + words[1] + " *"
	default:
		return words[0] + " *"
	}
}

// isInert reports whether a line is harmless as it stands, even if its program
// is not: it asks for a version, or cuts a pipe's output short.
func isInert(line string) bool {
	program, arguments, _ := strings.Cut(line, " ")
	count := strings.TrimPrefix(strings.TrimPrefix(arguments, "-"), "n ")
	isCount := arguments == "" || arguments[0] == '-' && strings.Trim(count, "0123456789") == ""
	return (program == "head" || program == "tail") && isCount || catalogue.AsksAboutProgram(line)
}

func sitePattern(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || strings.ContainsAny(parsed.Host, "*?") {
		return "*"
	}
	return parsed.Scheme + "://" + parsed.Host + "/*"
}

// objection says why a habit gets no rule whatever routes it has, or returns "".
func (h *habit) objection(generation *opencode.Generation) string {
	switch {
	case h.ran < fewestPrompts:
		return "it was rejected or did not run"
	case h.isAskedByName():
		return "a rule asks about just this: " + h.asker.String()
	case h.action == fetchAction && h.pattern != "*":
		return ""
	case h.action != generation.Shell:
		return "only commands and sites are proposed; whether to allow this is your decision"
	case catalogue.Lookup(h.command()) == nil && !isInert(h.command()):
		return "ocvet does not know what this command can do"
	default:
		return ""
	}
}

func (h *habit) command() string { return strings.TrimSuffix(h.pattern, " *") }

// isAskedByName reports whether the rule that asks is no broader than the habit, so that the prompt is wanted.
func (h *habit) isAskedByName() bool {
	if h.asker == nil || h.asker.Resource == "*" {
		return false
	}
	pattern := h.asker.Scope.Resource
	return strings.Contains(h.asker.Resource, h.command()) || !pattern.Match(h.pattern)
}

func (h *habit) isHarmless(generation *opencode.Generation) bool {
	if h.action != generation.Shell {
		return h.action == fetchAction
	}
	entry := catalogue.Lookup(h.command())
	return entry != nil && entry.Harmless || isInert(h.command())
}

// harm says what the command of a habit that is not harmless does.
func (h *habit) harm() string {
	runsProject := func(form catalogue.Form) bool { return form.Effect == catalogue.RunProject }
	if slices.ContainsFunc(catalogue.Lookup(h.command()).Forms, runsProject) {
		return "runs the project's code"
	}
	return "does more than look"
}

// narrowest returns the one line that the habit consists of, if that can stand as a pattern and be shown.
func (h *habit) narrowest() (string, bool) {
	line := ""
	for _, e := range h.examples {
		if line != "" && line != e.request.Resource {
			return "", false
		}
		line = e.request.Resource
	}
	return line, !strings.ContainsAny(line, "*?\\\n{") && opencode.Shown(line) == line
}
