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

// Essence returns the text of some spans without what a formatter may change.
func (q Quoter) Essence(spans ...source.Span) string {
	var essence strings.Builder
	for _, at := range spans {
		for _, r := range q.Quote(at) {
			if !unicode.IsSpace(r) && r != ',' {
				essence.WriteRune(r)
			}
		}
	}
	return essence.String()
}

// Fingerprint is the identity of a finding in the file with the path. It comes
// from the rule, the path, the Detail and the text that the finding points at.
// So it survives moved lines, a formatter, new wording and another generation.
func (q Quoter) Fingerprint(f *Finding, path string) string {
	return Digest(f.Rule, path, f.Detail, q.Essence(f.At)+q.Essence(f.Evidence...))
}

// Digest returns a short hash of some facts.
func Digest(facts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(facts, "\x00")))
	return hex.EncodeToString(sum[:8])
}
