package opencode

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ocvet/internal/policy"
	"ocvet/internal/workspace"
)

// Requests returns what OpenCode really asks when an agent does what was typed:
// it splits a shell line into commands, and rewrites a path.
func (s *Setup) Requests(typed policy.Request) []policy.Request {
	switch typed.Action {
	case s.Generation.Shell:
		var requests []policy.Request
		for _, command := range Commands(typed.Resource) {
			requests = append(requests, policy.Request{Action: typed.Action, Resource: command})
		}
		return requests
	case "read", "edit":
		return s.pathRequests(typed)
	case "external_directory":
		return []policy.Request{{Action: typed.Action, Resource: strings.TrimSuffix(filepath.ToSlash(s.absolute(typed.Resource)), "/*") + "/*"}}
	default:
		return []policy.Request{typed}
	}
}

const (
	// longestLine bounds the depth that the shell parser can reach.
	longestLine = 64 << 10
	// repoProject stands for the repository, wherever it is checked out.
	repoProject = workspace.RepoHome + "/project"
)

// Commands splits a shell line into the commands that OpenCode asks about, each
// with its redirections. It asks nothing about a change of folder.
func Commands(line string) []string {
	if len(line) > longestLine {
		return []string{line}
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return []string{line}
	}
	var commands []string
	for node := range syntax.Preorder(file) {
		statement, ok := node.(*syntax.Stmt)
		if !ok {
			continue
		}
		call, ok := statement.Cmd.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 || slices.Contains([]string{"cd", "pushd", "popd"}, call.Args[0].Lit()) {
			continue
		}
		start, end := call.Pos().Offset(), call.End().Offset()
		for _, redirect := range statement.Redirs {
			start, end = min(start, redirect.Pos().Offset()), max(end, redirect.End().Offset())
		}
		commands = append(commands, line[start:min(int(end), len(line))])
	}
	if len(commands) == 0 {
		return []string{line}
	}
	return commands
}

// Folders returns the project's top and the start folder.
func (s *Setup) Folders() (top, start string) {
	if s.Live() {
		return s.SearchPath.Worktree, s.SearchPath.Dir
	}
	if inside, ok := workspace.Relative(s.SearchPath.Worktree, s.SearchPath.Dir); ok && s.SearchPath.Role == workspace.Project {
		return repoProject, filepath.Join(repoProject, inside)
	}
	return repoProject, repoProject
}

func (s *Setup) absolute(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(s.SearchPath.Home, path[1:])
	}
	if inside, ok := workspace.Relative(s.SearchPath.Worktree, path); ok && !s.Live() && s.SearchPath.Role == workspace.Project {
		return filepath.Join(repoProject, inside)
	}
	if _, start := s.Folders(); !filepath.IsAbs(path) && !strings.HasPrefix(path, "/") {
		return filepath.Join(start, path)
	}
	return filepath.Clean(path)
}

func (s *Setup) pathRequests(typed policy.Request) []policy.Request {
	top, start := s.Folders()
	path := s.absolute(typed.Resource)
	_, inside := workspace.Relative(cmp.Or(top, start), path)
	seen, base := path, start
	if s.Generation.RelativePaths {
		base = cmp.Or(top, string(filepath.Separator))
	}
	if relative, err := filepath.Rel(base, path); err == nil && (inside || s.Generation.RelativePaths) {
		seen = relative
	}
	request := policy.Request{Action: typed.Action, Resource: filepath.ToSlash(seen)}
	if inside {
		return []policy.Request{request}
	}
	return []policy.Request{{Action: "external_directory", Resource: filepath.ToSlash(filepath.Join(filepath.Dir(path), "*"))}, request}
}
