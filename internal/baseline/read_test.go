package baseline

import (
	"strings"
	"testing"
)

func TestABrokenBaselineGetsItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"\n":                                   "it is empty",
		"[]":                                   "it is not a JSON object",
		"{}":                                   `it has no "version"`,
		`{"version": 3}`:                       "it has version 3",
		"{\n\"version\": 2\n\"findings\": []}": "line 3, column 1: invalid character",
		"{\n\"version\": \"2\"}":               `line 2: "version" has the wrong type`,
		"{\n<<<<<<< HEAD\n":                    "line 2 starts a merge conflict",
		`{"version": 1, "findings": [{}]}`:     `entry 1 needs a "fingerprint"`,
		`{"version": 2, "findings": [{"fingerprint": "0", "count": 1}]}`: `entry 1 needs a "level"`,
	} {
		_, err := parse(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestABaselineMayHaveCommentsAndTrailingCommas(t *testing.T) {
	b, err := parse(`{"version": 1, /* why */ "findings": [{"fingerprint": "0", "count": 2,},],} // the end`)
	if err != nil || len(b.Findings) != 1 || b.Findings[0].Count != 2 {
		t.Errorf("got %+v, %v", b, err)
	}
}
