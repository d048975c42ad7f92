package finding

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"

	"ocvet/internal/secrets"
	"ocvet/internal/source"
)

// Quoter quotes checked files, with their secrets masked.
type Quoter map[*source.File][]secrets.Match

// Quote returns the text of a span.
func (q Quoter) Quote(at source.Span) string {
	matches, known := q[at.File]
	if !known {
		matches = secrets.Find(at.File.Text)
		q[at.File] = matches
	}
	return secrets.MaskRange(at.File.Text, matches, at.Start, at.End)
}

// Fingerprint identifies a finding in a file by what it points at, not by
// where, so it survives moved lines and a formatter.
func (q Quoter) Fingerprint(f *Finding, path string) string {
	quoted := q.Quote(f.At)
	for _, at := range f.Evidence {
		quoted += q.Quote(at)
	}
	text := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == ',' {
			return -1
		}
		return r
	}, quoted)
	sum := sha256.Sum256([]byte(strings.Join([]string{f.Rule, f.Level.String(), path, f.Detail, text}, "\x00")))
	return hex.EncodeToString(sum[:8])
}
