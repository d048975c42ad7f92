package analyzers

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "skill-not-loaded", Level: finding.Error,
		Summary: "A skill that OpenCode skips without a word.",
		Doc: "A skill does not load if its file is empty, its frontmatter is not valid YAML, or its `name` or " +
			"`description` is not text. V1 also needs a `name`. It is a note in a folder such as `_template` or " +
			"`style-example`, in a skill's own fixtures, if a config loads the file through `instructions`, and " +
			"for a single file whose skill also has a folder.",
	},
	Bad:  Example{}.with("skills/pdf/SKILL.md", "---\nname: pdf\ndescription: [Reads, PDF files]\n---"),
	Good: Example{}.withSkill("pdf"),
	Run:  findSkillsNotLoaded,
})

// speaksForSkills reports whether this is the one setup, of all with the very same skills, that judges them.
func (p *Pass) speaksForSkills() bool {
	first := slices.IndexFunc(p.setups, func(other *opencode.Setup) bool { return other.Skills == p.Skills })
	return first < 0 || p.setups[first] == p.Setup
}

func findSkillsNotLoaded(p *Pass) {
	if !p.speaksForSkills() {
		return
	}
	for _, problem := range p.Skills.Problems {
		cause, advice := whyNotLoaded(problem)
		if cause == "" {
			continue
		}
		f := finding.Finding{
			At:      problem.Place(),
			Message: "OpenCode does not load this skill: " + cause,
			Advice:  advice,
			Habit:   habitOf(problem),
		}
		file := f.At.File.Path
		if isSkillTemplate(file) || isFixtureOfSkill(file) || p.isInInstructions(file) || p.isPortedAlready(problem) {
			f.Level = finding.Note
		}
		p.Report(f)
	}
}

// isPortedAlready reports whether a skill in a file of its own also has a folder, from which it loads.
func (p *Pass) isPortedAlready(problem registry.Problem) bool {
	loose, isLoose := problem.(*registry.LooseFile)
	return isLoose && p.Skills.ByID(loose.Folder) != nil
}

// isSkillTemplate reports whether a file lies where people keep a form for new skills, which is not meant to load.
func isSkillTemplate(file string) bool {
	folder := strings.TrimLeft(strings.ToLower(filepath.Base(filepath.Dir(file))), "_.")
	return slices.Contains([]string{"template", "templates", "skill-template"}, folder) ||
		strings.HasSuffix(folder, "-example")
}

// isFixtureOfSkill reports whether a file lies among the test data of a folder below the skills folder.
func isFixtureOfSkill(file string) bool {
	_, below, _ := strings.Cut(filepath.ToSlash(file), "/skills/")
	return strings.Contains(below, "/fixtures/") || strings.Contains(below, "/testdata/")
}

// isInInstructions reports whether a config's instructions name a file, so that its text is loaded anyway.
func (p *Pass) isInInstructions(file string) bool {
	namesFile := func(entry *source.Node) bool { return isPlain(entry) && p.instructionNames(entry.Text, file) }
	return slices.ContainsFunc(p.Layers, func(layer *opencode.Layer) bool {
		return layer.IsConfig() && slices.ContainsFunc(layer.Setting("instructions").Elements(), namesFile)
	})
}

// instructionNames knows that a relative pattern starts from the project's folders, whichever config holds it.
func (p *Pass) instructionNames(pattern, file string) bool {
	if rest, isInHome := strings.CutPrefix(pattern, "~/"); isInHome {
		pattern = filepath.Join(p.SearchPath.Home, rest)
	}
	if filepath.IsAbs(pattern) {
		return filepath.Clean(pattern) == file
	}
	return slices.ContainsFunc(p.SearchPath.Projects, func(dir workspace.Entry) bool {
		relative, err := filepath.Rel(dir.Path, file)
		return err == nil && filepath.IsLocal(relative) &&
			doublestar.MatchUnvalidated(path.Clean(pattern), filepath.ToSlash(relative))
	})
}

// habitOf tags the problems that people repeat in every skill, and mend in the same way.
func habitOf(problem registry.Problem) string {
	switch problem := problem.(type) {
	case *registry.BrokenFrontmatter:
		return problem.Err.Cause
	case *registry.LooseFile:
		return "loose file"
	case *registry.WrongName:
		return "wrong case"
	case *registry.Nameless:
		if problem.Doc.Hidden.File == nil {
			return "no name"
		}
	}
	return ""
}

const writeKeyAndValue = "write key: value, with a space after the colon"

// whyNotLoaded has no cause for a problem that another rule reports.
func whyNotLoaded(problem registry.Problem) (cause, advice string) {
	switch problem := problem.(type) {
	case *registry.BrokenFrontmatter:
		return problem.Err.Cause, problem.Err.Advice
	case *registry.EmptyFile:
		return "the file is empty", "write the skill, or delete the file"
	case *registry.NotKeys:
		return fmt.Sprintf("its frontmatter is %s, not keys and values", problem.Kind), writeKeyAndValue
	case *registry.NotText:
		cause := fmt.Sprintf("YAML reads its %s as %s, not as text", problem.Value.Name(), problem.Value.Kind)
		if problem.Value.Is(source.Null) {
			return cause, "write a value, in double quotes if it starts with #"
		}
		return cause, "put the value in double quotes"
	case *registry.Nameless:
		if problem.Doc.Hidden == problem.At {
			return problem.Doc.HiddenBy.Cause(), problem.Doc.HiddenBy.Advice()
		}
		missing := source.Quote("name: " + problem.Folder)
		if problem.Doc.Root.Get("description") == nil {
			missing += " and a description"
		}
		return "V1 needs a name in the frontmatter", fmt.Sprintf("add %s, between --- lines at the top", missing)
	case *registry.Nested:
		return fmt.Sprintf("it lies inside the skill %q, and V2 does not look inside a skill", problem.Outer),
			"move its folder out, beside that skill's"
	case *registry.LooseFile:
		return "V1 loads only files named " + registry.FileName,
			fmt.Sprintf("move it to %s/%s", cmp.Or(problem.Folder, "NAME"), registry.FileName)
	default:
		return "", ""
	}
}
