package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
	"ocvet/internal/words"
	"ocvet/registry"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "skill-spec", Level: finding.Note,
		Summary: "A skill that loads, but is outside the Agent Skills specification.",
		Doc: "A skill has a `name` of at most 64 characters: lower-case letters, digits and single hyphens between " +
			"them. Its `description` has 1 to 1,024 characters, and the model picks a skill by it. With none it is a " +
			"warning on V1, which then leaves the skill out of the model's list.\n\n" +
			"The only other fields are `license`, `compatibility` (1 to 500 characters), `allowed-tools` (one " +
			"text) and `metadata` (texts under keys). A name that differs from the folder's is reported by " +
			"`id-mismatch`.",
	},
	Bad:  Example{}.with("skills/pdf/SKILL.md", "---\nname: pdf\n---"),
	Good: Example{}.withSkill("pdf"),
	Run:  findSpecBreaches,
})

const (
	longestName          = 64
	longestDescription   = 1024
	longestCompatibility = 500
)

func findSpecBreaches(p *Pass) {
	if !p.speaksForSkills() {
		return
	}
	faulty := map[*source.File]bool{}
	for _, problem := range p.Skills.Problems {
		faulty[problem.Place().File] = true
	}
	for _, skill := range p.Skills.Skills {
		if skill.File != nil && !faulty[skill.File] && !isNotesAsSkill(skill) {
			p.checkSpecDescription(skill)
			p.checkSpecName(skill)
			p.checkSpecFields(skill)
		}
	}
}

func (p *Pass) checkSpecDescription(skill *registry.Skill) {
	f := finding.Finding{At: cmp.Or(skill.DescriptionAt, skill.At()), Detail: "description", Habit: "description"}
	switch {
	case skill.Description == "" && slices.ContainsFunc(skill.Fields, isMeantAsDescription):
		return // the finding about that field says so
	case isCutByComment(skill):
		f.Message = fmt.Sprintf("the description of skill %q ends at the #, which starts a comment in YAML", skill.ID)
		f.Advice = "put it in quotes"
	case strings.TrimSpace(skill.Description) == "":
		f.Message = fmt.Sprintf("skill %q has no description, so the model cannot tell when to use it", skill.ID)
		f.Advice = "add one to the frontmatter"
		if p.Generation == opencode.V1 && skill.DescriptionAt.File == nil {
			f.Level = finding.Warning
			f.Message = fmt.Sprintf("skill %q has no description, so OpenCode V1 never tells the model of it", skill.ID)
		}
	case isLongerThan(skill.Description, longestDescription):
		f.Message = fmt.Sprintf("the description of skill %q is longer than %d characters",
			skill.ID, longestDescription)
		f.Advice = "shorten it"
	default:
		return
	}
	p.Report(f)
}

func isMeantAsDescription(field *source.Node) bool {
	return spelling.Closest(field.Name(), SkillFields) == "description"
}

// isCutByComment finds a # that is part of a word, as in "issue #12". A remark has a space after its #.
func isCutByComment(skill *registry.Skill) bool {
	if skill.DescriptionAt.File == nil {
		return false
	}
	value := strings.TrimLeft(skill.File.Text[skill.DescriptionAt.End:], ": ")
	rest, isUnquoted := strings.CutPrefix(value, skill.Description)
	return isUnquoted && strings.HasPrefix(rest, " #") && !strings.HasPrefix(rest, " # ")
}

func isLongerThan(text string, characters int) bool {
	return len(text) > characters && utf8.RuneCountInString(text) > characters
}

func (p *Pass) checkSpecName(skill *registry.Skill) {
	if skill.NameAt.File == nil {
		if skill.DescriptionAt.File != nil { // else the finding about the description is enough
			p.Report(finding.Finding{
				At:      skill.DescriptionAt,
				Message: fmt.Sprintf("skill %q has no name, without which V1 and other tools do not load it", skill.ID),
				Advice:  "add name: " + skill.Folder,
				Habit:   "no name",
				Detail:  "name",
			})
		}
		return
	}
	isForbidden := func(r rune) bool {
		return r != '-' && !unicode.In(r, unicode.Ll, unicode.Lo, unicode.Lm, unicode.M, unicode.Nd)
	}
	hasLoneHyphen := strings.Contains("-"+skill.Name+"-", "--")
	if hasLoneHyphen || isLongerThan(skill.Name, longestName) || strings.ContainsFunc(skill.Name, isForbidden) {
		p.Report(finding.Finding{
			At:      skill.At(),
			Message: fmt.Sprintf("the name %q is outside the Agent Skills specification", skill.Name),
			Advice:  fmt.Sprintf("use up to %d lower-case letters, digits and single hyphens", longestName),
			Habit:   "name",
		})
	}
}

// SkillFields are the keys of a skill's frontmatter. All but the first two are optional.
var SkillFields = append([]string{"name", "description"}, optionalFields...)

// optionalFields are those of the specification, and one more that OpenCode reads.
var optionalFields = []string{"license", "compatibility", "metadata", "allowed-tools", "disable-model-invocation"}

func (p *Pass) checkSpecFields(skill *registry.Skill) {
	var unknown []*source.Node
	for _, field := range skill.Fields {
		if !slices.Contains(optionalFields, field.Name()) {
			unknown = append(unknown, field)
		} else if want := unmetWant(field); want != "" && !field.Unknown && !field.Incomplete {
			p.Report(finding.Finding{
				At:      field.Head(),
				Message: fmt.Sprintf("this %q is outside the Agent Skills specification", field.Name()),
				Advice:  "write " + want,
				Habit:   field.Name(),
			})
		}
	}
	if len(unknown) > 0 {
		p.reportUnknownFields(skill, unknown)
	}
}

// unmetWant says what the specification wants for a field, or "" if its value is that.
func unmetWant(field *source.Node) string {
	isNotText := func(n *source.Node) bool { return !n.Is(source.String) }
	switch field.Name() {
	case "license":
		if isNotText(field) {
			return "text"
		}
	case "compatibility":
		if field.Str() == "" || isLongerThan(field.Text, longestCompatibility) {
			return fmt.Sprintf("text of 1 to %d characters", longestCompatibility)
		}
	case "allowed-tools":
		if isNotText(field) {
			return "one text with spaces between the tools"
		}
	case "metadata":
		if !field.Is(source.Object) || slices.ContainsFunc(field.Items, isNotText) {
			return "keys whose values are all text"
		}
	}
	return ""
}

func (p *Pass) reportUnknownFields(skill *registry.Skill, fields []*source.Node) {
	var names []string
	for _, field := range fields {
		names = append(names, field.Name())
	}
	f := finding.Finding{
		At:      fields[0].Head(),
		Message: "neither the Agent Skills specification nor OpenCode knows " + words.Quoted(names),
		Advice:  `keep your own data under "metadata"`,
		Habit:   "unknown field",
	}
	if meant := spelling.Closest(names[0], SkillFields); meant != "" {
		f.Advice = fmt.Sprintf("write %q", meant)
	} else if skill.Shared { // they are there for the tool whose folder it is
		return
	}
	p.Report(f)
}
