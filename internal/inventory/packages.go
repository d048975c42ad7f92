package inventory

import (
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

// This file reads package.json. V1 installs all that the one in a config folder names,
// and runs no install script but those that build a git dependency.

const manifestName = "package.json"

// dependenciesIn returns each version that a manifest asks for, those of its overrides included.
func dependenciesIn(manifest *source.File) []*source.Node {
	root := source.ParseJSONC(manifest, source.Substitutions{}).Root
	var versions []*source.Node
	for _, key := range []string{
		"dependencies", "devDependencies", "peerDependencies", "optionalDependencies", "overrides",
	} {
		for value := range root.Get(key).All() {
			if value.Is(source.String) && !isSetByOpenCode(value) {
				versions = append(versions, value)
			}
		}
	}
	return versions
}

// isSetByOpenCode reports whether a version is one that OpenCode rewrites at each upgrade.
func isSetByOpenCode(version *source.Node) bool {
	return words.HasAnyPrefix(version.Name(), "@opencode-ai/", "@opencode/") && !strings.ContainsAny(version.Text, ":/")
}

// gitDependencies lists those of each config folder as plugins, since they run when they are installed.
func (l *lister) gitDependencies() {
	for _, folder := range l.ConfigFolders {
		file := l.Tree().Child(folder.Dir, manifestName)
		if file.Kind != workspace.File {
			continue
		}
		manifest, err := l.Tree().Read(file)
		if err != nil {
			l.addFile(Plugin, manifestName, file).Unseen = true
			continue
		}
		for _, version := range dependenciesIn(manifest) {
			if isFromGit(version.Text) {
				l.addValue(Plugin, version.Name(), version).Downloads = []Download{gitRepository(version.Text)}
			}
		}
	}
}

func isFromGit(version string) bool {
	isLocal := isPath(version) || words.HasAnyPrefix(version, "link:", "workspace:")
	isArchive := strings.HasSuffix(version, ".tgz") || strings.HasSuffix(version, ".tar.gz")
	return !isLocal && !isArchive && npmPackage(version).Origin == Git
}

// visitManifestOf reads the nearest package.json of a module that imports a package, and the
// .npmrc beside it. All its dependencies count, since any can be loaded by the imported one.
func (d digester) visitManifestOf(module workspace.Entry) {
	const farthestManifest = 4
	for up := 1; up <= farthestManifest; up++ {
		folder := strings.Repeat("../", up)
		file := d.tree.Find(module, folder+manifestName)
		if file.Kind != workspace.File {
			continue
		}
		d.visitManifest(file)
		if registries := d.tree.Find(module, folder+".npmrc"); registries.Kind == workspace.File {
			d.visit(registries)
		}
		return
	}
}

func (d digester) visitManifest(file workspace.Entry) {
	if d.seen[file.Real] {
		return
	}
	d.seen[file.Real] = true
	manifest, err := d.tree.Read(file)
	if err != nil {
		d.write(err.Error())
		return
	}
	var versions []string
	for _, version := range dependenciesIn(manifest) {
		versions = append(versions, version.Path()+" "+version.Text)
	}
	slices.Sort(versions)
	for _, version := range versions {
		d.write(version)
	}
}
