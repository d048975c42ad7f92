package history

import (
	"database/sql"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"ocvet/internal/workspace"
)

// Call is one use of a tool. Its strings may be parts of a whole message, so clone those that you keep.
type Call struct {
	// Agent is empty if it was not recorded.
	Agent string
	// Tool is the name that the call's generation has for it.
	Tool string
	// Subject is the line, path, address or name that the call was about. It may hold secrets.
	Subject string
	// Folder is where the session was started, and Workdir what a shell call gave as its own.
	Folder, Workdir string
	// Completed is false for a call that was rejected, denied or interrupted, or that failed to start.
	Completed bool
}

// layout is where one generation keeps its calls.
type layout struct {
	sessions, rows string
	// query yields the session and the data of each row since a time, and its message if the row lacks the agent.
	query string
	calls func(data string, visit func(Call))
}

// layouts are those of V1 and V2. A database that both have used has both.
func layouts() []layout {
	return []layout{
		{
			sessions: "session",
			rows:     "part",
			query: `SELECT session_id, data, CASE WHEN instr(substr(data, 1, 64), '"tool"')
				THEN (SELECT data FROM message WHERE id = message_id) END FROM part WHERE +time_created >= ?`,
			calls: v1Calls,
		},
		{
			sessions: "session_v2",
			rows:     "session_message",
			query:    `SELECT session_id, data, NULL FROM session_message WHERE +time_created >= ? AND type = 'assistant'`,
			calls:    v2Calls,
		},
	}
}

// Calls visits the calls made since a time, in sessions that were started in or
// below a folder. It holds one row in memory at a time.
func (d Database) Calls(folder string, since time.Time, visit func(Call)) error {
	return d.read(func(s snapshot) error {
		err := ErrUnknown
		for _, l := range layouts() {
			if !s.tables[l.sessions] || !s.tables[l.rows] {
				continue
			}
			err = s.calls(l, folder, since, visit)
			if err != nil {
				return err
			}
		}
		return err
	})
}

func (s snapshot) calls(l layout, folder string, since time.Time, visit func(Call)) error {
	folders, err := s.sessionsIn(l, folder)
	if err != nil || len(folders) == 0 {
		return err
	}
	var session, data, message sql.NullString
	return s.each(l.query, []any{since.UnixMilli()}, []any{&session, &data, &message}, func() {
		started, wanted := folders[session.String]
		if !wanted {
			return
		}
		l.calls(data.String, func(call Call) {
			call.Folder = started
			if message.Valid {
				call.Agent = gjson.Get(message.String, "agent").Str
			}
			visit(call)
		})
	})
}

// sessionsIn returns the folder of each session that was started in or below a folder, by its id.
func (s snapshot) sessionsIn(l layout, folder string) (map[string]string, error) {
	folders := map[string]string{}
	var id, started sql.NullString
	err := s.each(`SELECT id, directory FROM `+l.sessions, nil, []any{&id, &started}, func() {
		clean := filepath.Clean(started.String)
		if workspace.Holds(folder, clean) {
			folders[id.String] = clean
		}
	})
	return folders, err
}

// v1Calls reads a part of a message, which is at most one call.
func v1Calls(data string, visit func(Call)) {
	if gjson.Get(data, "type").Str == "tool" {
		visitCall(data, Call{Tool: gjson.Get(data, "tool").Str}, visit)
	}
}

// v2Calls reads a message, with any number of calls.
func v2Calls(data string, visit func(Call)) {
	if !strings.Contains(data, `"tool"`) {
		return
	}
	agent := gjson.Get(data, "agent").Str
	gjson.Get(data, "content").ForEach(func(_, part gjson.Result) bool {
		if part.Get("type").Str == "tool" {
			visitCall(part.Raw, Call{Agent: agent, Tool: part.Get("name").Str}, visit)
		}
		return true
	})
}

// subjectKeys name a call's subject among its inputs. The first that is there counts.
var subjectKeys = [...]string{"command", "pattern", "filePath", "path", "url", "subagent_type", "agent", "name", "id"}

// visitCall completes a call from its state, which both generations write alike.
func visitCall(part string, call Call, visit func(Call)) {
	input := gjson.Get(part, "state.input")
	if call.Tool == "" || !input.IsObject() {
		return
	}
	call.Completed = gjson.Get(part, "state.status").Str == "completed"
	call.Workdir = input.Get("workdir").Str
	for _, key := range subjectKeys {
		call.Subject = input.Get(key).Str
		if call.Subject != "" {
			break
		}
	}
	visit(call)
}
