package access

import (
	"fmt"
	"strings"

	"ocvet/internal/opencode"
)

// Host says which generation was modelled, and why.
type Host struct {
	Generation string `json:"generation"`
	Reason     string `json:"reason"`
}

// HostOf returns the generation of a setup.
func HostOf(s *opencode.Setup) Host { return Host{Generation: s.Generation.Name, Reason: s.Why} }

func (h Host) String() string {
	return fmt.Sprintf("OpenCode %s: %s", strings.ToUpper(h.Generation), h.Reason)
}
