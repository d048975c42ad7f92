package opencode

import (
	"regexp"
	"slices"
	"strings"

	"ocvet/internal/secrets"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// findSecrets records the keys and tokens in a file that git would commit.
func (l *Layer) findSecrets(tree *workspace.Tree) {
	file := l.Doc.File
	found := slices.DeleteFunc(secrets.Find(file.Text), func(m secrets.Match) bool { return !m.Sure })
	if len(found) == 0 || !tree.WouldCommit(file.Real) {
		return
	}
	for _, match := range found {
		l.Drops = append(l.Drops, Drop{
			Kind: Exposed, At: source.Span{File: file, Start: match.Start, End: match.End},
			Cause:  "a key or token is written out in a file that git would commit",
			Advice: "write {env:NAME} or {file:PATH} in its place, and revoke it if it was ever pushed",
		})
	}
}

// findCredentialFiles records the files of OpenCode's own that hold secrets and
// that git would commit.
func (b *builder) findCredentialFiles() {
	for _, dir := range slices.Concat(b.v2Globals(), b.SearchPath.Loose) {
		backups, _ := b.tree.List(b.tree.Child(dir, registry.BackupFolder)) // unreadable to git as well
		candidates := map[string][]workspace.Entry{
			"the password of the OpenCode service": {b.tree.Child(dir, "service.json")},
			"the keys of OpenCode's logins":        {b.tree.Child(dir, "auth.json"), b.tree.Child(dir, "mcp-auth.json")},
			"a copy of the config, with any key that was in it": slices.DeleteFunc(backups, func(e workspace.Entry) bool {
				return !strings.HasSuffix(e.Name, ".bak")
			}),
		}
		beside, _ := b.tree.List(dir)
		candidates["a copy of the config, with a key in it"] = slices.DeleteFunc(beside, func(e workspace.Entry) bool {
			if !strings.HasPrefix(e.Name, "opencode.") || slices.Contains(workspace.ConfigNames, e.Name) {
				return true
			}
			file, _ := b.tree.Read(e) // it is no config, so one that cannot be read is no fault
			return !slices.ContainsFunc(secrets.Find(file.Text), func(m secrets.Match) bool { return m.Sure })
		})
		for holds, entries := range candidates {
			for _, e := range entries {
				if e.Kind == workspace.File && b.holdsCredentials(e) && b.tree.WouldCommit(e.Real) {
					// The record has no text, so that no output can quote any.
					b.Drops = append(b.Drops, Drop{
						Kind: Exposed, At: b.tree.Stub(e).Start(), Cause: "git would commit this file, which holds " + holds,
						Advice: "untrack it with git rm --cached, add it to .gitignore, and change what it held if it was ever pushed",
					})
				}
			}
		}
	}
}

func (b *builder) holdsCredentials(e workspace.Entry) bool {
	file, err := b.tree.Read(e)
	switch {
	case err != nil || strings.HasSuffix(e.Name, ".bak"):
		return true
	default: // people commit such a file with its values blanked, or as a template
		return filledLogin.MatchString(file.Text) || len(secrets.Find(file.Text)) > 0
	}
}

var filledLogin = regexp.MustCompile(`"(refresh|access)"\s*:\s*"\w`)
