package opencode

import (
	"slices"
	"sync"

	"ocvet/internal/lazy"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// Loader builds setups from a tree. It reads each file once, however many
// setups load it. It is not safe to load concurrently.
type Loader struct {
	tree       *workspace.Tree
	letterCase letterCase
	skills     *registry.Scanner
	documents  map[documentKey]*document
	layers     map[layerKey]*Layer
	assemblies map[assemblyKey][]*assembly
	sidecars   map[workspace.Entry]*registry.Sidecar
	// answers holds what setups and rules have asked about folders. Rules may ask at the same time.
	answers sync.Map
}

type layerKey struct {
	path, id   string
	generation *Generation
}

func (l *Layer) key() layerKey {
	return layerKey{path: l.Entry.Path, id: l.ID, generation: l.generation}
}

// NewLoader returns a loader of the tree.
func NewLoader(tree *workspace.Tree) *Loader {
	return &Loader{
		tree:       tree,
		letterCase: letterCaseOf(tree),
		skills:     registry.NewScanner(tree),
		documents:  map[documentKey]*document{},
		layers:     map[layerKey]*Layer{},
		assemblies: map[assemblyKey][]*assembly{},
		sidecars:   map[workspace.Entry]*registry.Sidecar{},
	}
}

// SkipSkills makes the loader pass over the folders below a skill source that
// skip picks. It must come before any Load, and skip may be called concurrently.
func (l *Loader) SkipSkills(skip func(dir workspace.Entry) bool) { l.skills.Skip = skip }

// ForgetAgents lets go of the agents of the setups loaded so far, for a caller that holds one at a time.
func (l *Loader) ForgetAgents() { clear(l.assemblies) }

// Load builds the setup of a search path.
func (l *Loader) Load(search *workspace.SearchPath, choice Choice) *Setup {
	f := l.finder(search)
	s := &Setup{SearchPath: f.SearchPath, Choice: choice, loader: l}
	if choice.Generation == nil || choice.Guessed {
		s.Dialects = l.dialects(f)
	}
	if choice.Generation == nil {
		s.Choice = s.Dialects.Choose()
	}
	files, folders := s.Generation.search(f)
	s.ConfigFolders = folders
	for _, file := range files {
		layer := l.layer(file, s.SearchPath, s.Generation)
		s.Layers = append(s.Layers, layer)
		s.Facts = append(s.Facts, layer.Facts...)
	}
	s.Skills = l.skills.Build(s.Generation.Skills, s.Generation.builtinSkills, s.SkillSources())
	s.assembly = l.assembly(s)
	s.Facts = slices.Concat(s.Facts, s.facts, s.unreadConfigs(), s.autoAccept(), s.replacedDepth())
	s.SubagentDepth = depthOf(s.Generation.subagentDepth(s.Layers))
	s.Tools = s.customTools()
	if globals := f.globalFolders(); len(globals) > 0 {
		s.ConfigDir = globals[0]
	}
	s.Sidecar = l.sidecar(s.ConfigDir)
	return s
}

func (l *Loader) finder(search *workspace.SearchPath) finder {
	if l.tree.Live() { // an edit may have made the global folder since it was looked for
		fresh := *search
		fresh.Globals = []workspace.Entry{l.tree.Find(workspace.Entry{}, search.Globals[0].Path)}
		search = &fresh
	}
	return finder{SearchPath: search, Loader: l}
}

func (l *Loader) layer(f file, search *workspace.SearchPath, generation *Generation) *Layer {
	doc := l.document(f, search, generation)
	key := layerKey{path: f.Path, id: f.id, generation: generation}
	if known := l.layers[key]; known != nil && known.origin == doc {
		return known
	}
	layer := &Layer{
		Entry:      f.Entry,
		Kind:       f.kind,
		ID:         f.id,
		Doc:        doc.Document,
		Folder:     f.folder.Path,
		Dir:        f.folder,
		generation: generation,
		home:       search.Home,
		letterCase: l.letterCase,
		origin:     doc,
	}
	if f.origin != fromFolder {
		layer.Folder = f.Path
	}
	layer.read(f)
	l.layers[key] = layer
	return layer
}

// assemblyKey narrows down which assemblies can be of the same layers.
type assemblyKey struct {
	generation *Generation
	last       *Layer
}

func keyOfLayers(generation *Generation, layers []*Layer) assemblyKey {
	if len(layers) == 0 {
		return assemblyKey{generation: generation}
	}
	return assemblyKey{generation: generation, last: layers[len(layers)-1]}
}

func (l *Loader) assembly(s *Setup) *assembly {
	layers := slices.DeleteFunc(slices.Clone(s.Layers), func(layer *Layer) bool { return !layer.shapesAccess() })
	if l.tree.Live() { // where built-in rules depend on the start folder and on the skills
		return s.assemble(layers)
	}
	key := keyOfLayers(s.Generation, layers)
	for _, known := range l.assemblies[key] {
		if slices.Equal(known.layers, layers) {
			return known
		}
	}
	fresh := s.assemble(layers)
	l.assemblies[key] = append(l.assemblies[key], fresh)
	return fresh
}

func (l *Loader) sidecar(dir workspace.Entry) *registry.Sidecar {
	return lazy.Remember(l.sidecars, dir, func() *registry.Sidecar { return registry.ReadSidecar(l.tree, dir) })
}

// remembered works out the answer to a question once. Each kind of question has a type of its own.
func remembered[Question comparable, Answer any](l *Loader, question Question, work func(Question) Answer) Answer {
	known, ok := l.answers.Load(question)
	if !ok {
		known, _ = l.answers.LoadOrStore(question, work(question))
	}
	return known.(Answer)
}

// Remembered works out the answer to a question about a setup's tree once, for all the setups that were loaded with it.
func Remembered[Question comparable, Answer any](s *Setup, question Question, work func(Question) Answer) Answer {
	return remembered(s.loader, question, work)
}
