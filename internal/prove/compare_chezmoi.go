package prove

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// doubtInstallInputs records each changed file from which chezmoi decides whether
// to install a config, or which rules it puts in.
func (c *comparison) doubtInstallInputs() {
	before := installInputs(c.before)
	after := installInputs(c.after)
	if before == nil || after == nil {
		return // a layer that starts or stops to depend on them is a gap that has changed
	}
	both := maps.Clone(before)
	maps.Copy(both, after)
	for _, path := range slices.Sorted(maps.Keys(both)) {
		isChanged := before[path] == nil || after[path] == nil || before[path].Text != after[path].Text
		if isChanged && (mayBeUsed(c.before, before[path]) || mayBeUsed(c.after, after[path])) {
			c.Doubts = append(c.Doubts, Doubt{Kind: DoubtInstallInput, At: both[path].Start()})
		}
	}
}

var (
	templateAction = lazy.Regexp(`(?s)\{\{.*?\}\}`)
	dataName       = lazy.Regexp(`\.(\w+)|"([^"]+)"`)
	// allData matches what an action may take all of the data with, as in toJson . or $.
	allData = lazy.Regexp(`[\s({-][.$][\s)}|]`)
)

// mayBeUsed is false for a file of data, such as a list of packages, that holds no name which an action asks for.
func mayBeUsed(s *opencode.Setup, input *source.File) bool {
	if input == nil || !strings.Contains(pathInTree(s, input), ".chezmoidata") {
		return input != nil
	}
	return slices.ContainsFunc(s.Layers, func(layer *opencode.Layer) bool {
		file := layer.Doc.File
		return layer.Entry.Conditional || file.Template && mayAskFor(file.Text, input.Text)
	})
}

func mayAskFor(template, data string) bool {
	actions := strings.Join(templateAction().FindAllString(template, -1), "")
	if allData().MatchString(actions) || includedName().MatchString(actions) {
		return true
	}
	return slices.ContainsFunc(dataName().FindAllStringSubmatch(actions, -1), func(name []string) bool {
		return strings.Contains(strings.ToLower(data), strings.ToLower(name[1]+name[2]))
	})
}

// doubtRemovals records each new order to chezmoi to delete files that may hold rules.
func (c *comparison) doubtRemovals() {
	removals := c.after.Tree().Removals(c.after.SearchPath)
	if len(removals) == 0 {
		return
	}
	known := map[string]bool{}
	for _, removal := range c.before.Tree().Removals(c.before.SearchPath) {
		known[removal.Target] = true
	}
	for _, removal := range removals {
		path := "~/" + removal.Target
		// What has just left the repository is compared as it was there.
		isTidying := c.before.Find(path).Kind != workspace.Missing && c.after.Find(path).Kind == workspace.Missing
		if !known[removal.Target] && !isTidying {
			c.Doubts = append(c.Doubts, Doubt{Kind: DoubtRemoval, At: removal.At})
		}
	}
}

// doubtInstallSteps records each script or archive that may write rules, and whose text only one side has.
func (c *comparison) doubtInstallSteps() {
	// Every project is stacked on the same home folder.
	if c.after.SearchPath.Role == workspace.Project {
		return
	}
	before := c.before.Tree().InstallSteps(c.before.SearchPath)
	after := c.after.Tree().InstallSteps(c.after.SearchPath)
	doubted := map[string]bool{}
	doubt := func(s *opencode.Setup, files, others []*source.File) {
		for _, file := range files {
			isSame := func(other *source.File) bool { return other.Text == file.Text }
			if path := pathInTree(s, file); !doubted[path] && !slices.ContainsFunc(others, isSame) {
				doubted[path] = true
				// The place has no text, as an archive's is not for people.
				c.Doubts = append(c.Doubts, Doubt{Kind: DoubtInstallStep, At: s.StartOf(workspace.Entry{Real: file.Real})})
			}
		}
	}
	doubt(c.after, after, before)
	doubt(c.before, before, after)
}

// installInputs returns those files by their path in the tree, or nil if no layer depends on any.
func installInputs(s *opencode.Setup) map[string]*source.File {
	var inputs map[string]*source.File
	tree := s.Tree()
	for _, layer := range s.Layers {
		names := inputNames(s, layer)
		if len(names) == 0 || tree.Live() {
			continue
		}
		if inputs == nil {
			inputs = map[string]*source.File{}
		}
		for _, file := range filesAbove(tree, layer.Entry.Path, names) {
			inputs[pathInTree(s, file)] = file
		}
	}
	return inputs
}

var includedName = lazy.Regexp(`\b(?:template|include|includeTemplate)\s+"([^"]+)"`)

// inputNames returns the names of what a layer depends on, in any folder above it.
func inputNames(s *opencode.Setup, layer *opencode.Layer) []string {
	file := layer.Doc.File
	makesRules := file.Template && hidesRules(s, layer, source.Span{File: file, End: len(file.Text)})
	if !makesRules && !layer.Entry.Conditional {
		return nil
	}
	names := []string{".chezmoidata"}
	for _, format := range []string{"json", "jsonc", "toml", "yaml"} {
		names = append(names, ".chezmoidata."+format, ".chezmoi."+format+".tmpl")
	}
	if layer.Entry.Conditional {
		names = append(names, ".chezmoiignore", ".chezmoiignore.tmpl")
	}
	for _, match := range includedName().FindAllStringSubmatch(file.Text, -1) {
		names = append(names, match[1], filepath.Join(".chezmoitemplates", match[1]))
	}
	return names
}

// filesAbove reads the files with the names in each folder above a path. For a
// name that is a folder's, it reads the files in that.
func filesAbove(tree *workspace.Tree, path string, names []string) []*source.File {
	var entries []workspace.Entry
	dir, inside := workspace.Relative(tree.Root, path)
	for inside && dir != "." {
		dir = filepath.Dir(dir)
		for _, name := range names {
			entry := tree.At(filepath.Join(dir, name))
			held, _ := tree.List(entry) // only a folder holds anything
			entries = append(append(entries, entry), held...)
		}
	}
	var files []*source.File
	for _, entry := range entries {
		if file, err := tree.Read(entry); err == nil {
			files = append(files, file)
		}
	}
	return files
}
