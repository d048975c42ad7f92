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

// This file finds the files from which a dotfile manager makes a config, or decides whether to install one.

// doubtInstallInputs records each such file that has changed.
func (c *comparison) doubtInstallInputs() {
	before := installInputsOf(c.before)
	after := installInputsOf(c.after)
	if before.files == nil || after.files == nil {
		return // a layer that starts or stops to depend on them is a gap that has changed
	}
	both := maps.Clone(before.files)
	maps.Copy(both, after.files)
	for _, path := range slices.Sorted(maps.Keys(both)) {
		was, now := before.files[path], after.files[path]
		isChanged := was == nil || now == nil || was.Text != now.Text
		if isChanged && (before.mayUse(was) || after.mayUse(now)) {
			c.Doubts = append(c.Doubts, Doubt{Kind: DoubtInstallInput, At: both[path].Start()})
		}
	}
}

// installInputs are those of one setup.
type installInputs struct {
	setup *opencode.Setup
	// files holds them by their path in the tree. It is nil if nothing depends on any.
	files map[string]*source.File
	// included holds those that a template takes in as text.
	included map[*source.File]bool
	// actions are those of every template that has a part in the setup.
	actions strings.Builder
	use     dataUse
}

func installInputsOf(s *opencode.Setup) *installInputs {
	in := &installInputs{setup: s, included: map[*source.File]bool{}}
	tree := s.Tree()
	if tree.Live() {
		return in
	}
	for _, layer := range s.Layers {
		in.addLayer(layer)
	}
	if s.SearchPath.Role != workspace.Project { // every project is stacked on the same home folder
		for _, script := range tree.InstallSteps(s.SearchPath) {
			in.addTemplate(script.Real, script.Text)
		}
		if in.actions.Len() > 0 {
			for _, folder := range tree.FoldersWithData(s.SearchPath) {
				in.addData(filepath.Join(folder, ".chezmoidata"))
			}
		}
	}
	if in.files != nil { // most setups have no template, and need not compile the patterns
		in.use = dataUseOf(in.actions.String())
	}
	return in
}

// mayUse reports whether one of the files, which may be nil, can reach the rules.
func (in *installInputs) mayUse(file *source.File) bool {
	return file != nil && (!isData(file) || in.included[file] || in.use.mayReach(file))
}

func (in *installInputs) addLayer(layer *opencode.Layer) {
	file := layer.Doc.File
	path := layer.Entry.Path
	switch {
	case layer.Entry.Kind == workspace.Unknown:
		// A script, an alternate or a link may be a template too.
		made, _ := in.setup.Tree().Read(workspace.Entry{Real: layer.Entry.Real, Kind: workspace.File})
		in.addTemplate(path, made.Text)
		if strings.HasPrefix(filepath.Base(path), "symlink_") && strings.Contains(made.Text, "{{") {
			in.addPossibleTargets(path)
		}
	case file.Template && hidesRules(in.setup, layer, file.Whole()):
		in.addTemplate(path, file.Text)
	}
	if layer.Entry.Conditional {
		in.addNamed(path, ".chezmoiignore", ".chezmoiignore.tmpl")
	}
}

// addPossibleTargets adds the configs beside a link whose target is filled in.
func (in *installInputs) addPossibleTargets(link string) {
	tree := in.setup.Tree()
	beside, _ := tree.List(tree.At(filepath.Dir(link))) // the link was found in it
	for _, entry := range beside {
		if strings.Contains(entry.Name, ".json") {
			in.addNamed(link, filepath.Base(entry.Path))
		}
	}
}

var (
	// templateAction passes over braces in a quoted text.
	templateAction = lazy.Regexp("(?s)" + `\{\{(?:"(?:[^"\\\n]|\\.)*"|` + "`[^`]*`" + `|.)*?\}\}|\{%.*?%\}`)
	includes       = lazy.Regexp(`\b(?:template|include|includeTemplate)\s+(")?`)
	quotedText     = lazy.Regexp(`"([^"]+)"`)
)

const sharedTemplates = ".chezmoitemplates"

// addTemplate adds the data and the files that a template at a path may take in.
func (in *installInputs) addTemplate(path, text string) {
	actions := templateAction().FindAllString(text, -1)
	if actions == nil {
		return
	}
	in.actions.WriteString(strings.Join(actions, ""))
	in.addData(path)
	hasComputedName := false
	for _, action := range actions {
		if include := includes().FindStringSubmatch(action); include != nil {
			hasComputedName = hasComputedName || include[1] == ""
			in.addQuoted(path, action)
		}
	}
	if hasComputedName { // it may be made of the texts of any action
		in.addNamed(path, sharedTemplates)
		in.addQuoted(path, strings.Join(actions, ""))
	}
}

// addData adds chezmoi's data in each folder above a path.
func (in *installInputs) addData(path string) {
	in.addNamed(path, ".chezmoidata")
	for _, format := range []string{"json", "jsonc", "toml", "yaml"} {
		in.addNamed(path, ".chezmoidata."+format, ".chezmoi."+format+".tmpl")
	}
}

// addQuoted adds the files that the texts in some actions may name. A format stands for the folder that it starts in.
func (in *installInputs) addQuoted(path, actions string) {
	for _, quoted := range quotedText().FindAllStringSubmatch(actions, -1) {
		name := quoted[1]
		if start, _, isFormat := strings.Cut(name, "%"); isFormat {
			name = filepath.Dir(start)
		}
		for _, file := range in.addNamed(path, name, filepath.Join(sharedTemplates, name)) {
			in.included[file] = true
		}
	}
}

// addNamed adds and returns what has one of the names in any folder above a path. It adds what that takes in too.
func (in *installInputs) addNamed(path string, names ...string) []*source.File {
	if in.files == nil {
		in.files = map[string]*source.File{}
	}
	var named []*source.File
	for _, file := range filesAbove(in.setup.Tree(), path, names) {
		key := pathInTree(in.setup, file)
		if in.files[key] == nil {
			in.files[key] = file
			if !isData(file) {
				in.addTemplate(path, file.Text)
			}
		}
		named = append(named, in.files[key])
	}
	return named
}

// filesAbove reads the files with the names in each folder above a path. For a
// name that is a folder's, it reads the files below that.
func filesAbove(tree *workspace.Tree, path string, names []string) []*source.File {
	const deepest = 4
	var files []*source.File
	dir, inside := workspace.Relative(tree.Root, path)
	for inside && dir != "." {
		dir = filepath.Dir(dir)
		for _, name := range names {
			if strings.Trim(name, "./") != "" {
				files = append(files, filesBelow(tree, tree.At(filepath.Join(dir, name)), deepest)...)
			}
		}
	}
	return files
}

func filesBelow(tree *workspace.Tree, entry workspace.Entry, levels int) []*source.File {
	if file, err := tree.Read(entry); err == nil {
		return []*source.File{file}
	}
	var files []*source.File
	if levels > 0 {
		held, _ := tree.List(entry) // only a folder holds anything
		for _, inner := range held {
			files = append(files, filesBelow(tree, inner, levels-1)...)
		}
	}
	return files
}
