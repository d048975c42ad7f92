package opencode

import (
	"regexp"
	"strings"
	"sync"
)

var homeFolder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(~|\$HOME|/(home|Users)/[^/]+)/`) })

// BelowRoot returns the part of a full path that V1 sees from a typical project:
// what follows the home folder, or else the root. It reports false for a relative path.
func BelowRoot(pattern, home string) (rest string, full bool) {
	if rest, inHome := strings.CutPrefix(pattern, home+"/"); inHome {
		return rest, true
	}
	if !strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "~") && !strings.HasPrefix(pattern, "$") {
		return pattern, false
	}
	return strings.CutPrefix(homeFolder().ReplaceAllString(pattern, "/"), "/")
}
