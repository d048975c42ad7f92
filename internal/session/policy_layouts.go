package session

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ocvet/internal/settings"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

// layout is one answer to where a repository's setups are.
type layout struct {
	starts  []start
	guesses []Guess
}

// start is a search path, with the session that can load it.
type start struct {
	session *Session
	path    *workspace.SearchPath
}

func (l *layout) add(s *Session, paths ...*workspace.SearchPath) {
	for _, path := range paths {
		l.starts = append(l.starts, start{session: s, path: path})
	}
}

// addAll adds what a session found. If that is nothing, or a global folder is gone, it adds OpenCode's defaults.
func (l *layout) addAll(s *Session, missingGlobal error) {
	l.add(s, s.discovery.Paths...)
	if len(s.discovery.Paths) == 0 || missingGlobal != nil {
		l.add(s, s.discovery.DefaultPath())
	}
}

func (l *layout) load() Reading {
	reading := Reading{Guesses: l.guesses, Unreadable: l.starts[0].session.Unreadable}
	for _, start := range l.starts {
		reading.Setups = append(reading.Setups, start.session.load(start.path))
	}
	return reading
}

// rediscover searches the tree again under other settings than its own.
func (s *Session) rediscover(chosen settings.Settings) (_ *Session, missingGlobal error) {
	chosen.Dir = s.Settings.Dir
	return s.opener.Discover(s.Tree, &chosen)
}

func (s *Session) layouts(pins Pins) []*layout {
	likeliest := &layout{}
	if pins.Globals != nil || s.opener.Global != nil {
		likeliest.addAll(s.rediscover(settings.Settings{Host: pins.Host, Globals: pins.Globals, Exact: true}))
		return []*layout{likeliest}
	}
	guessed, _ := s.rediscover(settings.Settings{Host: pins.Host}) // with no global folder named, none is missing
	if pins.Base != nil && len(pins.Base.discovery.Paths) > 0 {
		return []*layout{guessed.layoutOf(pins.Base)}
	}
	likeliest.addAll(guessed, nil)
	// The repository's own global folders are judged as well, never instead.
	if len(s.Settings.Globals) > 0 {
		likeliest.addAll(s.rediscover(settings.Settings{Host: pins.Host, Globals: s.Settings.Globals}))
	}
	if plain := guessed.plainLayout(s.Settings.Globals); plain != nil {
		return []*layout{likeliest, plain}
	}
	return []*layout{likeliest}
}

// layoutOf keeps the global folders and the projects of the base, and adds what is new.
func (s *Session) layoutOf(base *Session) *layout {
	globals := base.globalFolders(s.Settings.Dir)
	// Being exact with no global folder would switch off the dotfile managers' names that the base uses.
	exact := len(globals) > 0 || !base.discovery.Decoded()
	pinned, missingGlobal := s.rediscover(settings.Settings{Host: s.Settings.Host, Globals: globals, Exact: exact})
	l := &layout{}
	l.add(pinned, pinned.discovery.Globals()...)
	for _, dir := range s.existingProjects(base.discovery.Paths, s.discovery.Paths) {
		l.add(pinned, pinned.discovery.PathAt(dir))
	}
	for _, global := range s.discovery.Globals() {
		isSame := func(other *workspace.SearchPath) bool { return other.Dir == global.Dir }
		if !slices.ContainsFunc(pinned.discovery.Globals(), isSame) {
			l.add(s, global)
		}
	}
	if missingGlobal != nil || len(l.starts) == 0 {
		l.add(pinned, pinned.discovery.DefaultPath())
	}
	return l
}

// existingProjects returns the folders of the projects among the search paths, if the tree has them.
func (s *Session) existingProjects(paths ...[]*workspace.SearchPath) []string {
	var dirs []string
	for _, path := range slices.Concat(paths...) {
		if path.Role == workspace.Project && s.Tree.At(path.Dir).Kind != workspace.Missing {
			dirs = append(dirs, path.Dir)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// globalFolders returns the global folders as a policy would name them, from a folder.
func (s *Session) globalFolders(from string) []string {
	var dirs []string
	for _, path := range s.discovery.Globals() {
		for _, global := range path.Globals {
			if relative, inside := workspace.Relative(from, global.Path); inside {
				dirs = append(dirs, filepath.ToSlash(relative))
			}
		}
	}
	return dirs
}

// plainLayout reads the repository as nothing but projects, which is what a clone of it is until
// someone installs it. It returns nil if that changes nothing, or if it is evidently only dotfiles.
// The named folders are those that its own settings call global.
func (s *Session) plainLayout(named []string) *layout {
	globals := slices.Concat(s.globalFolders(s.Settings.Dir), named)
	slices.Sort(globals)
	globals = slices.Compact(globals)
	starts := s.discovery.StartsIfNotInstalled()
	if len(starts) == 0 {
		return nil
	}
	plain, _ := s.rediscover(settings.Settings{Host: s.Settings.Host, Exact: true})
	l := &layout{guesses: []Guess{{If: "OpenCode starts in " + s.describeStart(starts)}}}
	if len(globals) > 0 {
		l.guesses = []Guess{{If: notInstalled(globals), Pin: `"global": ` + jsonList(globals)}}
	}
	for _, dir := range starts {
		l.add(plain, plain.discovery.PathAt(dir))
	}
	return l
}

func (s *Session) describeStart(dirs []string) string {
	if dirs[0] == s.Tree.Root {
		return "the top folder"
	}
	return s.Tree.FromHere(dirs[0])
}

func notInstalled(globals []string) string {
	if slices.Equal(globals, []string{"."}) {
		return "the repository is a project and not the global folder"
	}
	return fmt.Sprintf("the repository is a project, with %s not installed", words.List(globals))
}

func jsonList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
