package intent

import (
	"cmp"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/policy"
)

const hostName = `(?:[a-z0-9][a-z0-9.-]*\.[a-z]{2,}|localhost)(?::\d+)?`

// address has groups for the scheme, the host, a star that starts the host, and the path.
var address = lazy.Regexp(`^(https?://|http\*://|\*://|domain:)?((\*\.?)?` + hostName + `|\*\.[a-z]{2,})(/.*|\*)?$`)

// addScheme completes a host name to the whole URLs that webfetch asks about.
func addScheme(c Context, pattern string) []string {
	if c.Action != "webfetch" {
		return nil
	}
	if strings.HasPrefix(pattern, "localhost:*") {
		return []string{"http://" + pattern}
	}
	match := address().FindStringSubmatch(pattern)
	if match == nil {
		return nil
	}
	scheme := strings.TrimPrefix(match[1], "domain:")
	host := match[2]
	leadingStar := match[3]
	path := match[4]
	isEnding := strings.HasPrefix(host, "*") && leadingStar == ""
	if isEnding && scheme == "" { // such as *.pdf, which may be a file's
		return nil
	}
	if path == "/" {
		path = ""
	}
	pages := host + cmp.Or(path, "/*")
	switch {
	case scheme == "" && strings.HasPrefix(host, "localhost"):
		return []string{"http://" + pages}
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
