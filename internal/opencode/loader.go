package opencode

import (
	"errors"
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// Choice is a generation and the reason that it was picked.
type Choice struct {
	// Generation is nil in a choice that leaves it to each setup's dialect.
	Generation *Generation
	Why        string
	// Guessed is set if nothing but the files told which generation runs.
	Guessed bool
}

// Loader builds setups from a tree. It reads each file once, however many
// setups load it. It is not safe for concurrent use.
type Loader struct {
	tree      *workspace.Tree
	skills    *registry.Scanner
	documents map[documentKey]*source.Document
	layers    map[layerKey]*Layer
}

type documentKey struct {
	path string
	// asV2 is set where V2 reads the text in its own way.
	asV2 bool
}

type layerKey struct {
	path, id   string
	generation *Generation
}

// NewLoader returns a loader of the tree.
func NewLoader(tree *workspace.Tree) *Loader {
	return &Loader{tree, registry.NewScanner(tree), map[documentKey]*source.Document{}, map[layerKey]*Layer{}}
}

// Reload builds the setups again from a tree in which configs and agents may
// have changed. Skills are never edited, so they are not read again.
func Reload(setups []*Setup, tree *workspace.Tree) []*Setup {
	loader := NewLoader(tree)
	fresh := make([]*Setup, len(setups))
	for i, s := range setups {
		loader.skills = s.loader.skills
		fresh[i] = loader.Load(s.SearchPath, s.Choice)
	}
	return fresh
}

// Tree returns the tree that the setup was read from.
func (s *Setup) Tree() *workspace.Tree { return s.loader.tree }

// builder is a setup being put together.
type builder struct {
	*Setup
	tree *workspace.Tree
	// crowded is set once there are too many agents.
	crowded bool
}

// Load builds the setup of a site.
func (l *Loader) Load(site *workspace.SearchPath, choice Choice) *Setup {
	b := l.builder(site)
	if b.Choice = choice; choice.Generation == nil || choice.Guessed {
		b.Dialects = b.dialects()
	}
	if choice.Generation == nil {
		b.Choice = b.Dialects.Choose()
	}
	if b.Generation == V1 {
		b.buildV1()
	} else {
		b.buildV2()
	}
	if globals := b.v2Globals(); len(globals) > 0 {
		b.ConfigDir = globals[0]
	}
	b.Sidecar = registry.ReadSidecar(l.tree, b.ConfigDir)
	b.recordSkillProblems()
	b.findMissingInstructions()
	b.findCredentialFiles()
	b.finish()
	return b.Setup
}

func (l *Loader) builder(site *workspace.SearchPath) *builder {
	if l.tree.Live() { // an edit may have made the folder since the site was opened
		fresh := *site
		fresh.Globals = []workspace.Entry{workspace.At(site.Globals[0].Path)}
		site = &fresh
	}
	return &builder{&Setup{SearchPath: site, DisabledAt: map[string]source.Span{}, loader: l}, l.tree, false}
}

func (b *builder) load(files []file) {
	for _, f := range files {
		layer := b.loader.layer(f, b.SearchPath, b.Generation)
		b.Layers = append(b.Layers, layer)
		b.Drops = append(b.Drops, layer.Drops...)
		if name := layer.Setting("default_agent"); name != nil {
			b.DefaultAgent = name
		}
	}
}

func (l *Loader) layer(f file, site *workspace.SearchPath, generation *Generation) *Layer {
	key := layerKey{f.Path, f.id, generation}
	if layer := l.layers[key]; layer != nil {
		return layer
	}
	layer := &Layer{Entry: f.Entry, Doc: l.document(f, site, generation), Folder: f.folder.Path, IsConfig: f.id == "", generation: generation, home: site.Home}
	if f.named || f.inline != "" {
		layer.Folder = f.Path
	}
	if layer.IsConfig {
		layer.readConfig()
		layer.findBadSubstitutions(l.tree.Live())
	} else {
		layer.readMarkdown(f.kind, f.id)
	}
	layer.withinLimits()
	layer.findSecrets(l.tree)
	for i := range layer.Drops {
		if drop := &layer.Drops[i]; f.optional && drop.Kind == DroppedFile {
			drop.Fatal, drop.Cause = false, "OpenCode ignores this variable: "+layer.Doc.Err.Cause
		}
	}
	l.layers[key] = layer
	return layer
}

// document reads and parses a file. One that cannot be read has an error that
// is not Checked.
func (l *Loader) document(f file, site *workspace.SearchPath, generation *Generation) *source.Document {
	key := documentKey{f.Path, generation == V2 && (f.id != "" || l.tree.Live())}
	if l.documents[key] != nil {
		return l.documents[key]
	}
	text, err := &source.File{Path: f.Path, Text: f.inline}, error(nil)
	switch {
	case f.Kind == workspace.Dir:
		if _, err = l.tree.List(f.Entry); err == nil {
			err = errors.New("links make its folders too many to search")
		}
		text = l.tree.Stub(f.Entry)
	case f.id != "":
		text, err = l.tree.ReadFrontmatter(f.Entry)
	case f.inline == "":
		text, err = l.tree.Read(f.Entry)
	}
	var doc *source.Document
	switch {
	case errors.Is(err, workspace.ErrUnknown):
		doc = &source.Document{File: text, Err: &source.Error{Kind: source.Unknowable, At: text.Start(), Cause: err.Error()}}
	case err != nil:
		doc = &source.Document{File: text, Err: &source.Error{Kind: source.Unreadable, At: text.Start(), Cause: err.Error()}}
	case f.id != "":
		doc = l.frontmatter(f, text, generation.Skills.Reader())
	default:
		doc = source.ParseJSONC(text, l.substitutions(f, site, key.asV2))
	}
	l.documents[key] = doc
	return doc
}

// frontmatter parses a Markdown file, whose text stops where its frontmatter does.
func (l *Loader) frontmatter(f file, text *source.File, reader source.Reader) *source.Document {
	if text.IsUTF16() { // all of it is needed to count what is lost
		text, _ = l.tree.Read(f.Entry) // too large a file has nothing to count
	}
	return reader.Frontmatter(text)
}

var skillDropKinds = map[registry.ProblemKind]DropKind{
	registry.NotLoaded: DroppedSkill, registry.HiddenFrontmatter: IgnoredKey, registry.Stray: StrayFile, registry.Unseen: Unseen, registry.Unreadable: Unreadable,
}

func (b *builder) recordSkillProblems() {
	b.Drops = slices.Grow(b.Drops, len(b.Skills.Problems))
	for _, p := range b.Skills.Problems {
		drop := Drop{Kind: skillDropKinds[p.Kind], At: p.At, Cause: p.Cause, Advice: p.Advice}
		if p.Kind == registry.NotLoaded {
			drop.Cause = "OpenCode does not load this skill: " + p.Cause
		}
		b.Drops = append(b.Drops, drop)
	}
}

// substitutions gives a config's placeholders their values.
func (l *Loader) substitutions(f file, site *workspace.SearchPath, escapeEnv bool) source.Substitutions {
	env := func(name string) (string, source.State) {
		switch value := site.Getenv(name); {
		case !l.tree.Live():
			return "", source.Unseen
		case value == "":
			return "", source.Absent
		default:
			return value, source.Found
		}
	}
	file := func(path string) (string, source.State) {
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome && !l.tree.Live() {
			return "", source.Unseen
		} else if inHome {
			path = site.Home + "/" + rest
		}
		entry := l.tree.Find(f.folder, path)
		text, err := l.tree.Read(entry)
		switch {
		case err == nil && !entry.Template:
			return text.Text, source.Found
		case entry.Kind == workspace.Missing && !l.tree.Live():
			return "", source.Missing
		case l.tree.Live() && (entry.Kind == workspace.Missing || entry.Kind == workspace.Dir):
			return "", source.Absent
		default:
			return "", source.Unseen
		}
	}
	return source.Substitutions{Env: env, File: file, EscapeEnvOnError: escapeEnv}
}
