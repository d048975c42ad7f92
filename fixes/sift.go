package fixes

import (
	"errors"
	"slices"

	"ocvet/internal/finding"
)

// sifter finds the fixes of a batch that the guard accepts together.
type sifter struct {
	guard  *guard
	trials *int
	passed []*finding.Finding
	// draft has the fixes of the passed findings. It is nil while there are none.
	draft *Draft
	// limits holds, by the real path of a file, the limit that some fixes would take it past.
	limits map[string]*limitError
}

// sift tries a whole batch, then each kind of fix in it, and only then looks
// into the kinds that fail. Thousands of refusals thus keep no other kind from being made.
func (s *sifter) sift(batch []*finding.Finding) {
	failed := s.tryEach([][]*finding.Finding{batch})
	if kinds := byKind(batch); len(failed) > 0 && len(kinds) > 1 {
		failed = s.tryEach(kinds)
	}
	for _, kind := range failed {
		s.halve(kind)
	}
}

// halve finds the refused fixes among some that failed together, and gives each
// its fallback. When few trials are left, all of them count as refused.
func (s *sifter) halve(failed []*finding.Finding) {
	if len(failed) == 1 || *s.trials <= reservedTrials {
		for _, f := range failed {
			f.Fix = f.Fix.Fallback
		}
		return
	}
	middle := len(failed) / 2
	for _, half := range s.tryEach([][]*finding.Finding{failed[:middle], failed[middle:]}) {
		s.halve(half)
	}
}

// tryEach tries each group along with the findings that have passed, and returns the groups that fail.
func (s *sifter) tryEach(groups [][]*finding.Finding) (failed [][]*finding.Finding) {
	for _, group := range groups {
		if *s.trials == 0 {
			break
		}
		*s.trials--
		all := slices.Concat(s.passed, group)
		draft, err := s.guard.apply(fixesOf(all))
		if limit, ok := errors.AsType[*limitError](err); ok {
			s.limits[limit.path] = limit
		}
		if err != nil {
			failed = append(failed, group)
			continue
		}
		s.draft = draft
		s.passed = all
	}
	return failed
}
