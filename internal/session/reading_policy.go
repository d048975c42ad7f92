package session

import (
	"fmt"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/settings"
	"ocvet/internal/source"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

// Reading is the setups that OpenCode may come to load under one assumption.
type Reading struct {
	Assumption Assumption
	Setups     []*opencode.Setup
}

// Pins are what is known of a repository apart from its files, which a change may have altered.
type Pins struct {
	// Host is nil if the generation is not known.
	Host *opencode.Generation
	// Globals are all the global folders, as a policy names them. They are nil if those are not known.
	Globals []string
	// Base is the repository before the change, or nil. It stands in for what is not known.
	Base *Snapshot
}

// Readings returns every reading that a policy must hold in, the likeliest first, and the folders that could not
// be searched for more. None of the repository's own settings narrows them.
func (s *Session) Readings(pins Pins) (readings []Reading, unreadable []*source.File) {
	now := &Snapshot{Tree: s.Tree, Settings: s.Settings}
	r := &reader{opener: s.opener, was: pins.Base, now: now, host: pins.Host}
	r.visit = func(pair Pair) {
		if s.Tree.At(pair.After.SearchPath.Dir).Kind != workspace.Missing { // OpenCode cannot start in what is gone
			readings = addToReading(readings, pair)
		}
	}
	likeliest := r.visitForPolicy(pins.Globals)
	return readings, likeliest.after.Unreadable
}

func addToReading(readings []Reading, pair Pair) []Reading {
	at := slices.IndexFunc(readings, func(reading Reading) bool { return reading.Assumption == pair.Assumption })
	if at < 0 {
		return append(readings, Reading{Assumption: pair.Assumption, Setups: []*opencode.Setup{pair.After}})
	}
	readings[at].Setups = append(readings[at].Setups, pair.After)
	return readings
}

// visitForPolicy takes the layout from the pinned folders, else from the old side, else leaves it open.
// It returns the likeliest.
func (r *reader) visitForPolicy(pinned []string) *comparison {
	chosen := settings.Settings{Dir: r.now.Settings.Dir}
	if pinned != nil || r.opener.Global != nil {
		chosen.Globals = pinned
		chosen.Exact = true
		c := r.discover(chosen)
		c.visitNewSide()
		return c
	}
	if r.was != nil {
		chosen.Globals = r.was.Settings.Globals
	}
	c := r.discover(chosen)
	if c.before != nil && len(c.before.discovery.Paths) > 0 {
		c.visitChange()
	} else {
		c.visitOpenLayouts()
	}
	return c
}

// visitNewSide visits all that the new side has. If that is nothing, or a global folder is gone,
// it visits OpenCode's defaults.
func (c *comparison) visitNewSide() {
	for _, path := range c.after.discovery.Paths {
		c.visitPaths(c.pairOf(path), Assumption{})
	}
	if len(c.after.discovery.Paths) == 0 || c.missingGlobal {
		c.visitPaths(c.pairOf(c.after.discovery.DefaultPath()), Assumption{})
	}
}

func (c *comparison) pairOf(path *workspace.SearchPath) pathPair {
	if c.before == nil {
		return pathPair{after: path}
	}
	return pathPair{before: c.before.counterpart(c.after, path), after: path}
}

// visitOpenLayouts visits every layout that the files allow, where nothing vouches for one.
func (c *comparison) visitOpenLayouts() {
	c.visitNewSide()
	// The repository's own global folders are judged as well, never instead.
	named := c.now.Settings.Globals
	if len(named) > 0 {
		c.discover(settings.Settings{Dir: c.now.Settings.Dir, Globals: named}).visitNewSide()
	}
	for _, global := range c.after.discovery.Globals() {
		if condition := c.after.whyMisplaced(global.Globals[0]); condition != "" {
			folder := c.after.nameInSettings(global.Globals[0].Path)
			assumption := Assumption{If: fmt.Sprintf(condition, folder), Pin: pinGlobals(folder)}
			c.visitPaths(c.pairOf(c.after.discovery.DefaultPath()), assumption)
		}
	}
	if len(c.after.discovery.Globals()) > 0 && c.after.discovery.MayHoldPackages() {
		for _, name := range c.after.discovery.UnseenPackages() {
			c.visitPaths(c.pairOf(c.after.discovery.PackagePath(name)), assumePackage(name))
		}
	}
	// A clone is nothing but projects until someone installs it.
	starts := c.after.discovery.StartsIfNotInstalled()
	if len(starts) == 0 {
		return
	}
	assumption := c.after.assumeNotInstalled(union(c.after.globalFolders(), named), starts[0])
	plain := c.discover(settings.Settings{Dir: c.now.Settings.Dir, Exact: true})
	for _, dir := range starts {
		plain.visitPaths(plain.pairOf(plain.after.discovery.PathAt(dir)), assumption)
	}
}

// whyMisplaced returns the condition, with a place for its name, under which a global folder is
// installed where OpenCode does not look. It is "" if nothing suggests that.
func (s *Session) whyMisplaced(global workspace.Entry) string {
	switch {
	case s.Tree.StowMisplaces(global.Path):
		return "stow installs %s, which .stowrc puts where OpenCode does not look"
	case s.Tree.InUnnamedSource(global):
		return inUnnamedSource
	case global.MisplacedByChezmoi():
		return misplacedByChezmoi
	default:
		return ""
	}
}

func (s *Session) assumeNotInstalled(globals []string, start string) Assumption {
	switch {
	case slices.Equal(globals, []string{"."}):
		return Assumption{If: "the repository is a project and not the global folder", Pin: pinGlobals(globals...)}
	case len(globals) > 0:
		condition := fmt.Sprintf("the repository is a project, with %s not installed", words.List(globals))
		return Assumption{If: condition, Pin: pinGlobals(globals...)}
	case start == s.Tree.Root:
		return Assumption{If: "OpenCode starts in the top folder"}
	default:
		return Assumption{If: "OpenCode starts in " + s.Tree.FromHere(start)}
	}
}
