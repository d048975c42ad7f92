package intent

import (
	"cmp"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/policy"
)

var address = lazy.Regexp(`^(https?://|domain:)?((\*\.?)?[a-z0-9][a-z0-9.-]*\.[a-z]{2,})(/.*|\*)?$`)

// addScheme completes a host name to the whole URLs that webfetch asks about.
func addScheme(c Context, pattern string) []string {
	if c.Action != "webfetch" {
		return nil
	}
	match := address().FindStringSubmatch(pattern)
	if match == nil {
		return nil
	}
	scheme := strings.TrimPrefix(match[1], "domain:")
	host, leadingStar, path := match[2], match[3], match[4]
	pages := host + cmp.Or(path, "/*")
	switch {
	case scheme == "" && c.Effect == policy.Allow && (leadingStar == "" || path == ""):
		return []string{"https://" + pages}
	case scheme == "" && leadingStar == "":
		return []string{"https://" + pages, "http://" + pages}
	case path == "":
		return []string{scheme + pages}
	default:
		return nil
	}
}
