package history

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ocvet/internal/history/historytest"
	"ocvet/internal/hosttest"
)

func TestCallsOfBothGenerations(t *testing.T) {
	top := someProject.Top
	below := filepath.Join(top, "src")
	shell := map[string]string{"command": `echo "a"`, "workdir": "sub"}
	written := historytest.New(t, t.TempDir())
	written.RecordV1(historytest.Call{Folder: top, Agent: "plan", Tool: "bash", Input: shell})
	written.RecordV1(historytest.Call{Folder: top + "2", Tool: "bash", Input: shell})
	written.RecordV1(historytest.Call{Folder: top, Tool: "bash", Input: shell, Age: 48 * time.Hour})
	read := map[string]string{"path": ".env"}
	written.RecordV2(historytest.Call{Folder: below, Agent: "build", Tool: "read", Input: read, Rejected: true})
	written.RecordV2(historytest.Call{Folder: top, Tool: "read", Input: read, Age: 48 * time.Hour})
	written.Exec(`INSERT INTO part VALUES ('x', NULL, ?, 9e15, NULL)`, top)

	var got []Call
	yesterday := time.Now().Add(-24 * time.Hour)
	hosttest.Must(t, Database(written.Path).Calls(top, yesterday, func(call Call) { got = append(got, call) }))
	want := []Call{
		{Agent: "plan", Tool: "bash", Subject: `echo "a"`, Folder: top, Workdir: "sub", Completed: true},
		{Agent: "build", Tool: "read", Subject: ".env", Folder: below},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

// FuzzRows checks that any row is survived, and yields only whole calls.
func FuzzRows(f *testing.F) {
	f.Add(`{"type":"tool","tool":"bash","state":{"status":"completed","input":{"command":"ls"}}}`)
	f.Add(`{"agent":"a","content":[{"type":"tool","name":"read","state":{"input":{"path":"\ud800"}}},7,null]}`)
	f.Add(`{"type":"tool","tool":"bash","state":{"input":"{\"comm`)
	f.Add(`{"content":{"type":"tool"},"tool":` + strings.Repeat("[", 100_000))
	f.Fuzz(func(t *testing.T, row string) {
		visit := func(call Call) {
			if call.Tool == "" || len(call.Subject) > 3*len(row) {
				t.Errorf("got %+v", call)
			}
		}
		v1Calls(row, visit)
		v2Calls(row, visit)
	})
}
