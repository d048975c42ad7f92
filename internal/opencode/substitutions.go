package opencode

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// ShellVariable matches $NAME, ${NAME} and ${env:NAME}. One of its groups is the name.
var ShellVariable = regexp.MustCompile(`\$\{(?:env:)?([A-Za-z_]\w*)(?::-[^}]*)?\}|\$([A-Z][A-Z0-9_]{2,})\b`)

// findBadSubstitutions records missing files, and variables written for a shell.
func (l *Layer) findBadSubstitutions(live bool) {
	for _, p := range l.Doc.Placeholders {
		drop := Drop{Kind: BadSubstitution, At: p.Span, Advice: "create the file or correct the path, which starts from this config's folder"}
		switch {
		case !p.IsFile && strings.Contains(p.Source(), ":-"):
			drop.Cause, drop.Advice = "OpenCode has no defaults in placeholders, so this one is always empty", "remove the :- and what follows it"
		case !p.IsFile || p.State != source.Absent && p.State != source.Missing || l.Doc.Err != nil && l.Doc.Err.At == p.Span:
			continue
		case !live:
			drop.Cause, drop.Minor = p.Source()+" names a file that is not in the repository", true
		case l.generation == V1:
			drop.Cause, drop.Fatal = "OpenCode V1 refuses to start: "+p.Source()+" names no file", true
		default:
			drop.Cause = p.Source() + " names no file, so OpenCode reads it as empty"
		}
		l.Drops = append(l.Drops, drop)
	}
	for _, key := range []string{"mcp", "provider", "providers", "instructions", "skills", "model", "small_model"} {
		for n := range l.Setting(key).All() {
			if n.Is(source.String) && strings.Contains(n.Source(), "$") && !expandedLater(n) {
				l.noteShellVariable(n)
			}
		}
	}
}

// expandedLater reports whether something after OpenCode's config reader fills
// in variables: the provider for its address, or the program that is started.
func expandedLater(n *source.Node) bool {
	if n.Name() == "baseURL" || n.Name() == "api" {
		return true
	}
	return n.Parent.Name() == "command" && slices.ContainsFunc(n.Parent.Items, func(word *source.Node) bool {
		return word.Text == "-c" || word.Text == "-lc" || word.Text == "-ic" || strings.EqualFold(word.Text, "-command") || strings.HasPrefix(word.Text, "mcp-remote")
	})
}

func (l *Layer) noteShellVariable(n *source.Node) {
	written := n.Source()
	match := ShellVariable.FindStringSubmatchIndex(written)
	if match == nil || strings.Contains(written, "{{") || match[0] > 0 && match[4] >= 0 && !strings.ContainsAny(written[match[0]-1:match[0]], `" =:/`) {
		return
	}
	at := source.Span{File: n.File, Start: n.Start + match[0], End: n.Start + match[1]}
	name := written[max(match[2], match[4]):max(match[3], match[5])]
	drop := Drop{
		Kind: BadSubstitution, At: at, Cause: fmt.Sprintf("OpenCode does not expand %s, and passes it on as text", at.Source()),
		Advice: fmt.Sprintf("write {env:%s}", name), Repair: []source.Edit{{Span: at, New: "{env:" + name + "}"}},
	}
	if strings.HasPrefix(at.Source(), "${env:") {
		drop.Cause = "OpenCode fills in the placeholder but keeps the $ before it"
	}
	l.Drops = append(l.Drops, drop)
}

// findMissingInstructions records instruction files that are not there. A
// relative one in a global config is looked for in each project.
func (b *builder) findMissingInstructions() {
	for _, layer := range b.Layers {
		global := slices.ContainsFunc(slices.Concat(b.SearchPath.Globals, b.v2Globals()), func(dir workspace.Entry) bool { return dir.Path == layer.Folder })
		for _, n := range layer.Setting("instructions").Elements() {
			path := n.Str()
			anchored := strings.HasPrefix(path, "~/") || filepath.IsAbs(path)
			if path == "" || n.Unknown || isURL(path) || strings.ContainsAny(path, "*?[{$") || anchored && !b.tree.Live() {
				continue
			}
			if present(b.fromHome(path)) || !anchored && slices.ContainsFunc(b.SearchPath.Projects, func(dir workspace.Entry) bool {
				return b.tree.Find(dir, path).Kind != workspace.Missing
			}) {
				continue
			}
			drop := Drop{
				Kind: BadSubstitution, At: n.Span, Minor: !b.tree.Live(), Advice: "create the file or correct the path",
				Cause: fmt.Sprintf("the instructions file %q is not there, and OpenCode skips it without a word", n.Written()),
			}
			if global && !anchored {
				beside := slices.ContainsFunc(b.SearchPath.Globals, func(dir workspace.Entry) bool { return b.tree.Find(dir, path).Kind == workspace.File })
				// A name such as CONTRIBUTING.md or .cursorrules is for the projects that have it.
				name := strings.TrimSuffix(filepath.Base(path), ".md")
				drop.Minor = drop.Minor || !beside && (name == strings.ToUpper(name) || strings.HasPrefix(filepath.Clean(path), "."))
				if beside && filepath.Base(path) != "AGENTS.md" {
					drop.Cause = fmt.Sprintf("OpenCode looks for %q in each project, not beside this config", n.Written())
					drop.Advice = fmt.Sprintf("write %q", "~/.config/opencode/"+strings.TrimPrefix(n.Written(), "./"))
				} else if beside {
					continue
				}
			}
			b.Drops = append(b.Drops, drop)
		}
	}
}
