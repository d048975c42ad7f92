package access

import (
	"fmt"

	"ocvet/analyzers"
	"ocvet/internal/opencode"
	"ocvet/internal/secrets"
)

// Caveats says what makes a setup's answers other than its files suggest: what
// the host drops with restrictions in it, and what cannot be seen.
func Caveats(s *opencode.Setup) []string {
	caveats := []string{}
	for _, caveat := range analyzers.Caveats(s) {
		caveats = append(caveats, fmt.Sprintf("%s: %s", PlaceOf(s, caveat.At), secrets.Mask(caveat.Text)))
	}
	return caveats
}
