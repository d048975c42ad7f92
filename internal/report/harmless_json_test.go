package report

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"ocvet/internal/hosttest"
)

func printedJSON[T any](t *testing.T, value T) string {
	t.Helper()
	var out strings.Builder
	p := New(&out, false)
	hosttest.Must(t, JSON(p, &value))
	hosttest.Must(t, p.Flush())
	return out.String()
}

func TestJSONIsIndentedAsTheLibraryDoes(t *testing.T) {
	for _, text := range []string{
		`{}`, `[]`, `-1.5e3`, `"a"`, `[[],{},[[]],[{}],null,true]`,
		`{"a\"":"\\","{[,:":{"b":[1,"é😀 # <>"],"":""},"c":"\\\"]"}`,
	} {
		var want bytes.Buffer
		hosttest.Must(t, json.Indent(&want, []byte(text+"\n"), "", "  "))
		if got := printedJSON(t, json.RawMessage(text)); got != want.String() {
			t.Errorf("got %s\nwant %s", got, &want)
		}
	}
}

func TestJSONEscapesWhatCouldSteerATerminalOrARunner(t *testing.T) {
	const want = `"\u001b\u007f\u009b\u202e ##\u005bgroup] é"` + "\n"
	if got := printedJSON(t, "\x1b\x7f\u009b\u202e ##[group] é"); got != want {
		t.Errorf("got %s", got)
	}
}
