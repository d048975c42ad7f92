package skills

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/analyzers"
	"ocvet/internal/access"
	"ocvet/internal/opencode"
	"ocvet/internal/secrets"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// This file says why a skill that is on the disk does not load.

func (s *invocation) notLoaded(filter Filter) []NotLoaded {
	matches := filter.matcher()
	rows := []NotLoaded{}
	for _, problem := range append(s.Skills.NotLoaded(), s.nestedSkills()...) {
		cause, advice := analyzers.SkillCause(problem)
		for _, id := range problem.SkillIDs() {
			if !matches(id, "") {
				continue
			}
			place := access.PlaceOf(s.Setup, problem.Place())
			rows = append(rows, NotLoaded{ID: id, Place: place, Cause: secrets.Mask(cause), Advice: advice})
		}
	}
	misplaced := s.misplacedSkills()
	for _, dir := range slices.Concat(misplaced, s.danglingLinks()) {
		if matches(dir.Name, "") && s.Skills.ByID(dir.Name) == nil {
			place := access.PlaceOf(s.Setup, s.StartOf(dir))
			rows = append(rows, NotLoaded{ID: dir.Name, Place: place, Cause: s.whyNoSkillIn(dir.Name, misplaced)})
		}
	}
	return rows
}

// misplacedSkills returns the files of the skills that lie in no source, each under the name of its folder.
func (s *invocation) misplacedSkills() []workspace.Entry {
	var files []workspace.Entry
	for _, file := range s.OverlookedFiles() {
		if file.Kind == opencode.SkillOutsideSkills {
			file.File.Name = filepath.Base(filepath.Dir(file.File.Path))
			files = append(files, file.File)
		}
	}
	return files
}

// danglingLinks returns the links in the sources that lead nowhere.
func (s *invocation) danglingLinks() []workspace.Entry {
	var links []workspace.Entry
	for _, source := range s.SkillSources() {
		links = append(links, s.Tree().DanglingLinks(source.Dir)...)
	}
	return links
}

// whyNoSkillIn says why a folder of that name in a source gives no skill. It is "" if there is no such folder.
func (s *invocation) whyNoSkillIn(name string, misplaced []workspace.Entry) string {
	for _, source := range s.SkillSources() {
		dir := s.Tree().Child(source.Dir, filepath.Base(name))
		hasFile := s.Tree().Child(dir, registry.FileName).Kind != workspace.Missing
		switch {
		case dir.Kind == workspace.Missing && s.Tree().LinkTarget(dir.Path) != "":
			return s.pathOf(dir.Path) + " is a link that leads nowhere"
		case dir.Kind != workspace.Dir:
		case !hasFile:
			return s.pathOf(dir.Path) + " has no " + registry.FileName
		case isSkippedIn(source, dir):
			return s.whySkipped(dir.Path)
		}
		if hidden := s.hiddenFolderWith(source, name); hidden != "" {
			return s.whySkipped(hidden)
		}
	}
	for _, file := range misplaced {
		if file.Name == name {
			dir := filepath.Dir(file.Path)
			return "OpenCode does not look for skills in " + s.pathOf(filepath.Dir(dir)) + "; move it into the skills folder"
		}
	}
	return ""
}

func isSkippedIn(source registry.Source, dir workspace.Entry) bool {
	return strings.HasPrefix(dir.Name, ".") && !source.Hidden
}

func (s *invocation) whySkipped(dir string) string {
	return "OpenCode skips " + s.pathOf(dir) + ", as its name starts with a dot"
}

// hiddenFolderWith returns the path of a folder of a source that is skipped, and holds a skill of that name.
func (s *invocation) hiddenFolderWith(source registry.Source, name string) string {
	entries, _ := s.Tree().List(source.Dir) // a source that cannot be read has a problem of its own
	for _, dir := range entries {
		if isSkippedIn(source, dir) && s.Tree().Find(dir, filepath.Base(name)+"/"+registry.FileName).Kind == workspace.File {
			return dir.Path
		}
	}
	return ""
}

func (s *invocation) whyNotLoaded(id string) registry.Problem {
	if problem := s.Skills.WhyNotLoaded(id); problem != nil {
		return problem
	}
	for _, problem := range s.nestedSkills() {
		if slices.Contains(problem.SkillIDs(), id) {
			return problem
		}
	}
	return nil
}

func (s *invocation) nestedSkills() []registry.Problem {
	return s.Skills.NestedSkills(s.Tree(), s.Generation.Skills)
}

// explain says where and why a skill does not load, and what to do.
func (s *invocation) explain(problem registry.Problem) string {
	cause, advice := analyzers.SkillCause(problem)
	text := fmt.Sprintf("%s: %s", access.PlaceOf(s.Setup, problem.Place()), cause)
	if advice != "" {
		text += "; " + advice
	}
	return secrets.Mask(text)
}
