package finding

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"

	"ocvet/internal/lazy"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
)

// Quoter quotes checked files, with their secrets masked.
type Quoter struct {
	// Private also masks the values of keys, variables and headers. Fingerprints are made without it.
	Private bool

	masked map[*source.File][]secrets.Match
}

// Quote returns the text of a span.
func (q *Quoter) Quote(at source.Span) string {
	return secrets.MaskRange(at.File.Text, q.maskedIn(at.File), at.Start, at.End)
}

// maskedIn searches each file only once.
func (q *Quoter) maskedIn(file *source.File) []secrets.Match {
	if q.masked == nil {
		q.masked = map[*source.File][]secrets.Match{}
	}
	return lazy.Remember(q.masked, file, func() []secrets.Match {
		if q.Private {
			return secrets.FindPrivate(file.Text)
		}
		return secrets.Find(file.Text)
	})
}

// Essence returns the text of some spans without what a formatter may change.
func (q *Quoter) Essence(spans ...source.Span) string {
	var essence strings.Builder
	for _, at := range spans {
		essence.WriteString(Unformatted(q.Quote(at)))
	}
	return essence.String()
}

// Unformatted returns a text without its blanks and commas.
func Unformatted(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == ',' {
			return -1
		}
		return r
	}, text)
}

// Fingerprint is the identity of a finding in the file with the path. It comes
// from the rule, the path, the Detail and the text that the finding points at.
// So it survives moved lines, a formatter, new wording and another generation.
func (q *Quoter) Fingerprint(f *Finding, path string) string {
	return Digest(f.Rule, path, f.Detail, q.Essence(f.At)+q.Essence(f.Evidence...))
}

// Digest returns a short hash of some facts.
func Digest(facts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(facts, "\x00")))
	return hex.EncodeToString(sum[:8])
}
