package session

import (
	"cmp"
	"iter"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/settings"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// Reading is one way in which OpenCode may come to load a repository.
type Reading struct {
	Setups []*opencode.Setup
	// Unreadable are folders that could not be searched for more.
	Unreadable []*source.File
	// Guesses are what it assumes and the likeliest reading does not.
	Guesses []Guess
}

// Guess is something that the files leave open.
type Guess struct {
	// If is a clause that states it, and Pin the line of a policy that rules it out. There may be no such line.
	If, Pin string
}

// Pins are what is known of a repository apart from its files, which a change may have altered.
type Pins struct {
	// Host is nil if the generation is not known.
	Host *opencode.Generation
	// Globals are all the global folders, as a policy names them. They are nil if those are not known.
	Globals []string
	// Base is the repository before the change, or nil. It stands in for what is not known.
	Base *Session
}

// PinsOf returns what a policy pins. What it leaves open is taken from the first of the others that pins it.
func PinsOf(policy *settings.Settings, others []*settings.Settings) Pins {
	var pins Pins
	for _, p := range slices.Concat([]*settings.Settings{policy}, others) {
		pins.Host = cmp.Or(pins.Host, p.Host)
		if pins.Globals == nil {
			pins.Globals = p.Globals
		}
	}
	return pins
}

// OpenBase finds the setups of a repository as it was before a change. The caller closes it.
func (o Opener) OpenBase(side Side) (*Session, error) {
	tree, chosen, err := o.Read(side.Open, side.Dir)
	// A mistake in the settings leaves the defaults, since the change may be what mends it.
	if tree == nil {
		return nil, err
	}
	base, _ := o.Discover(tree, chosen) // what is missing there pins nothing
	return base, nil
}

// Readings yields every reading that a policy must hold in, the likeliest first.
// None of the repository's own settings narrows them.
func (s *Session) Readings(pins Pins) iter.Seq[Reading] {
	if pins.Base != nil {
		pins.Host = cmp.Or(pins.Host, pins.Base.Settings.Host)
	}
	return func(yield func(Reading) bool) {
		for _, l := range s.layouts(pins) {
			likeliest := l.load()
			if !yield(likeliest) {
				return
			}
			if other, isOpen := otherGeneration(likeliest, pins.Base); isOpen && !yield(other) {
				return
			}
		}
	}
}

// otherGeneration reads again each setup whose generation is open.
func otherGeneration(likeliest Reading, base *Session) (_ Reading, isOpen bool) {
	other := Reading{Unreadable: likeliest.Unreadable}
	for _, setup := range likeliest.Setups {
		if again := inOtherGeneration(setup, base); again != nil {
			guess := Guess{If: "OpenCode is " + again.Generation.String(), Pin: `"host": "` + setup.Generation.Name + `"`}
			other.Setups = append(other.Setups, again)
			other.Guesses = append(slices.Clip(likeliest.Guesses), guess)
		}
	}
	return other, len(other.Setups) > 0
}

// inOtherGeneration returns nil if the generation is settled, or if the other would not start and so allows nothing.
func inOtherGeneration(setup *opencode.Setup, base *Session) *opencode.Setup {
	if !setup.Guessed {
		return nil
	}
	candidates := base.generationsAt(setup.SearchPath)
	if len(candidates) == 0 {
		candidates = setup.Loader().OpenGenerations(setup.SearchPath)
	}
	at := slices.IndexFunc(candidates, func(g *opencode.Generation) bool { return g != setup.Generation })
	if at < 0 {
		return nil
	}
	choice := opencode.Choice{Generation: candidates[at], Why: "the files leave it open", Guessed: true}
	if again := setup.Loader().Load(setup.SearchPath, choice); again.Fatal() == nil {
		return again
	}
	return nil
}

// generationsAt returns the generation that a base's keys show for a search path or, if it has
// no setup there, those that they show anywhere. A nil base shows none.
func (s *Session) generationsAt(path *workspace.SearchPath) []*opencode.Generation {
	if s == nil {
		return nil
	}
	paths := s.discovery.Paths
	isSame := func(own *workspace.SearchPath) bool { return own.Dir == path.Dir && own.Role == path.Role }
	if at := slices.IndexFunc(paths, isSame); at >= 0 {
		paths = paths[at : at+1]
	}
	var generations []*opencode.Generation
	for _, own := range paths {
		if dialects := s.loader.Dialects(own); dialects != (opencode.Dialects{}) {
			generations = append(generations, dialects.Choose().Generation)
		}
	}
	return generations
}
