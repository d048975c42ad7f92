package baseline

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"ocvet/internal/finding"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

const largestMiB = 32

// Read reads a baseline file of any version.
func Read(path string) (*Baseline, error) {
	file, err := workspace.ReadNamed(path, largestMiB)
	if err != nil {
		return nil, fmt.Errorf("the baseline %w", err)
	}
	b, err := parse(strings.TrimPrefix(file.Text, source.BOM))
	if err != nil {
		return nil, fmt.Errorf("%s is not a baseline: %w; make one with --write-baseline", path, err)
	}
	return b, nil
}

func parse(text string) (*Baseline, error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("it is empty")
	}
	b := &Baseline{}
	if err := decode(text, b); err != nil {
		return nil, err
	}
	switch {
	case b.Version < 1:
		return nil, errors.New(`it has no "version"`)
	case b.Version > version:
		return nil, fmt.Errorf("it has version %d, and this ocvet reads up to %d", b.Version, version)
	}
	for i, entry := range b.Findings {
		switch {
		case entry.Fingerprint == "" || entry.Count < 1:
			return nil, fmt.Errorf(`entry %d needs a "fingerprint" and a "count"`, i+1)
		case b.Version > 1 && finding.ParseLevel(entry.Level) < finding.Note:
			return nil, fmt.Errorf(`entry %d needs a "level" of note, warning or error`, i+1)
		}
	}
	return b, nil
}

// decode takes comments and trailing commas, which become blanks so that lines keep their numbers.
func decode(text string, b *Baseline) error {
	if at := strings.Index("\n"+text, "\n<<<<<<< "); at >= 0 {
		return fmt.Errorf("line %d starts a merge conflict", lineAt(text, at))
	}
	plain := []byte(text + "\n") // a last comment needs its line's end
	if !json.Valid(plain) {
		var err error
		if plain, err = hujson.Standardize(plain); err != nil {
			return errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
		}
	}
	if err := json.Unmarshal(plain, b); err != nil {
		return describe(err, text)
	}
	return nil
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:max(offset, 0)], "\n") }

// describe says where a text is not the JSON of a baseline, in the file's own terms.
func describe(err error, text string) error {
	mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok || mistyped.Field == "" {
		return errors.New("it is not a JSON object")
	}
	return fmt.Errorf("line %d: %q has the wrong type", lineAt(text, int(mistyped.Offset)-1), mistyped.Field)
}
