package history

import (
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/workspace"
)

// Project is the folder that OpenCode keeps approvals for.
type Project struct {
	// Top is the git root or, outside git, the folder that OpenCode starts in.
	Top string
	// Repository is nil outside git.
	Repository *workspace.Repository
}

// ProjectOf returns the project that OpenCode is started in.
func ProjectOf(machine *workspace.SearchPath) Project {
	project := Project{Top: cmp.Or(machine.Worktree, machine.Dir)}
	if machine.Worktree != "" {
		project.Repository = &workspace.Repository{Top: machine.Worktree}
	}
	return project
}

// sharedID is the project of all repositories that have no remote and no commit.
const sharedID = "global"

// ids returns the projects in the database whose approvals apply. V2 knows a
// repository by its remote or first commit, so clones and worktrees share them.
// Where that finds nothing, the folder decides.
func (p Project) ids(s snapshot) ([]string, error) {
	own := p.id()
	var isKnown bool
	var byFolder []string
	var id, folder string
	err := s.each(`SELECT id, worktree FROM project`, nil, []any{&id, &folder}, func() {
		isKnown = isKnown || id == own
		if filepath.Clean(folder) == p.Top {
			byFolder = append(byFolder, id)
		}
	})
	if isKnown && own != sharedID {
		return []string{own}, err
	}
	return append(byFolder, own), err
}

// id returns V2's id for the project.
func (p Project) id() string {
	if p.Repository == nil {
		return digest("directory:" + p.Top)
	}
	if remote := remoteName(p.git("remote", "get-url", "origin")); remote != "" {
		return digest("git-remote:" + remote)
	}
	if noted := p.notedID(); noted != "" {
		return noted
	}
	if roots := strings.Fields(p.git("rev-list", "--max-parents=0", "HEAD")); len(roots) > 0 {
		return slices.Min(roots)
	}
	return sharedID
}

// git returns what git prints, or "" if it fails, as it does without a remote or a commit.
func (p Project) git(arguments ...string) string {
	output, _ := p.Repository.Git(p.Top, arguments...)
	return strings.TrimSpace(output)
}

// notedID returns the id that OpenCode left in the git folder, if any.
func (p Project) notedID() string {
	const longestID = 256
	path := filepath.Join(p.git("rev-parse", "--path-format=absolute", "--git-common-dir"), "opencode")
	info, err := os.Stat(path)
	if err != nil || !filepath.IsAbs(path) || !info.Mode().IsRegular() || info.Size() > longestID {
		return ""
	}
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}

// remoteName returns "host/path" for a remote in either of git's notations, or "" for a local one.
func remoteName(remote string) string {
	var host, path string
	address, err := url.Parse(remote)
	switch {
	case err == nil && address.Scheme == "file":
		return ""
	case err == nil && address.Scheme != "":
		host, path = address.Hostname(), address.EscapedPath()
	default:
		host, path, _ = strings.Cut(remote, ":")
		host = host[strings.LastIndexByte(host, '@')+1:]
	}
	path = strings.Trim(strings.TrimSuffix(strings.TrimSuffix(path, "/"), ".git"), "/")
	if host == "" || path == "" || strings.Contains(host, "/") {
		return ""
	}
	return strings.ToLower(host) + "/" + path
}

func digest(text string) string {
	sum := sha1.Sum([]byte(text))
	return hex.EncodeToString(sum[:])
}
