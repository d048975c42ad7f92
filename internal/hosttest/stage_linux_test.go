package hosttest

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"ocvet/internal/policy"
)

// stage is a running OpenCode whose model makes the calls that a test gives it.
// The tools really run, so give them harmless things to do.
type stage struct {
	*server
	host    realHost
	machine Machine
	model   *scriptedModel
	api     sessionAPI
}

// stage starts OpenCode on a machine, which must not set OPENCODE_CONFIG_CONTENT.
func (h realHost) stage(t *testing.T, m Machine) *stage {
	t.Helper()
	model := startScriptedModel(t)
	running := h.serve(t, m, "OPENCODE_CONFIG_CONTENT="+model.config())
	if running == nil {
		t.Fatal("OpenCode did not start")
	}
	s := &stage{server: running, host: h, machine: m, model: model, api: v1Sessions{running}}
	if h.Name == "v2" {
		s.api = v2Sessions{running}
		running.settledV2(m)
	}
	return s
}

// play makes one call in a new session, and answers its prompts.
func (s *stage) play(p Play) Played {
	s.t.Helper()
	s.model.forget()
	before := s.contents()
	session := s.api.start(p.Agent, s.machine.Fill(script(s.t, p.Call)))
	played := Played{Asked: s.answerUntilDone(session, p), Changed: []string{}}
	after := s.contents()
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		was, existed := before[name]
		now, exists := after[name]
		if was != now || existed != exists {
			played.Changed = append(played.Changed, name)
		}
	}
	result, _ := s.model.result()
	played.Result = s.machine.Mark(result)
	return played
}

func (s *stage) answerUntilDone(session string, p Play) []Prompt {
	s.t.Helper()
	answer := cmp.Or(p.Answer, "once")
	asked := []Prompt{}
	deadline := time.Now().Add(longestWait)
	for time.Now().Before(deadline) {
		for _, prompt := range s.api.answerPrompts(answer) {
			for i := range prompt.Resources {
				prompt.Resources[i] = s.machine.Mark(prompt.Resources[i])
			}
			asked = append(asked, prompt)
		}
		_, finished := s.model.result()
		// A rejection can end the session before the model hears of it.
		rejected := answer == "reject" && len(asked) > 0
		if (finished || rejected) && !s.api.isBusy(session) {
			return asked
		}
		time.Sleep(pollInterval)
	}
	s.t.Fatalf("%s never finished %v", p.Agent, p.Call)
	return nil
}

// contents returns the files below the start folder, but for git's and OpenCode's own.
func (s *stage) contents() map[string]string {
	files := map[string]string{}
	Must(s.t, fs.WalkDir(os.DirFS(s.machine.Cwd), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == ".opencode"):
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		data, err := os.ReadFile(filepath.Join(s.machine.Cwd, name))
		files[name] = string(data)
		return err
	}))
	return files
}

// effect plays a call, rejects any prompt, and says how OpenCode decided.
func (s *stage) effect(agent string, call Call) policy.Effect {
	s.t.Helper()
	return s.play(Play{Agent: agent, Call: call, Answer: "reject"}).effect()
}

// call returns the use of a tool that makes a request, with the action named as either generation does.
func (h realHost) call(action, resource string) Call {
	action = h.Action(action)
	switch action {
	case h.Shell:
		return Call{Tool: action, Parameters: map[string]any{"command": resource, "description": "test"}}
	case "read":
		return Call{Tool: action, Parameters: map[string]any{h.parameter("filePath", "path"): resource}}
	case "edit":
		return h.write(resource, "written\n")
	case "webfetch":
		return Call{Tool: action, Parameters: map[string]any{"url": resource, "format": "text"}}
	case "skill":
		return Call{Tool: action, Parameters: map[string]any{h.parameter("name", "id"): resource}}
	case h.Subagent:
		return h.delegate(resource, Call{})
	default:
		return Call{Tool: action, Parameters: map[string]any{"pattern": resource}}
	}
}

func (h realHost) write(path, content string) Call {
	return Call{Tool: "write", Parameters: map[string]any{h.parameter("filePath", "path"): path, "content": content}}
}

// delegate returns the call that has another agent make a call.
func (h realHost) delegate(agent string, inner Call) Call {
	parameters := map[string]any{h.parameter("subagent_type", "agent"): agent, "description": "test", "prompt": inner}
	return Call{Tool: h.Subagent, Parameters: parameters}
}

// parameter picks this generation's name of a parameter.
func (h realHost) parameter(v1, v2 string) string {
	if h.Name == "v1" {
		return v1
	}
	return v2
}

// sessionAPI is what differs between the generations' servers.
type sessionAPI interface {
	start(agent, prompt string) (session string)
	isBusy(session string) bool
	// answerPrompts replies to the open prompts, and returns them.
	answerPrompts(answer string) []Prompt
}

type v1Sessions struct{ *server }

func (s v1Sessions) start(agent, prompt string) string {
	session, _ := post[struct{ ID string }](s.server, "/session", map[string]any{"title": "play"})
	parts := []map[string]string{{"type": "text", "text": prompt}}
	body := map[string]any{"agent": agent, "parts": parts}
	post[json.RawMessage](s.server, "/session/"+session.ID+"/prompt_async", body)
	return session.ID
}

func (s v1Sessions) isBusy(session string) bool {
	busy, _ := get[map[string]json.RawMessage](s.server, "/session/status")
	return busy[session] != nil
}

func (s v1Sessions) answerPrompts(answer string) []Prompt {
	type request struct {
		ID, Permission   string
		Patterns, Always []string
	}
	requests, _ := get[[]request](s.server, "/permission")
	var prompts []Prompt
	for _, r := range requests {
		prompts = append(prompts, Prompt{Action: r.Permission, Resources: r.Patterns, Always: r.Always})
		post[json.RawMessage](s.server, "/permission/"+r.ID+"/reply", map[string]any{"reply": answer})
	}
	return prompts
}

type v2Sessions struct{ *server }

func (s v2Sessions) start(agent, prompt string) string {
	model := map[string]string{"providerID": "scripted", "id": "m"}
	body := map[string]any{"agent": agent, "title": "play", "model": model}
	session, _ := post[envelope[struct{ ID string }]](s.server, "/api/session", body)
	post[json.RawMessage](s.server, "/api/session/"+session.Data.ID+"/prompt", map[string]any{"text": prompt})
	return session.Data.ID
}

func (s v2Sessions) isBusy(session string) bool {
	busy, _ := get[envelope[map[string]json.RawMessage]](s.server, "/api/session/active")
	return busy.Data[session] != nil
}

func (s v2Sessions) answerPrompts(answer string) []Prompt {
	type request struct {
		ID, SessionID, Action string
		Resources, Save       []string
	}
	requests, _ := get[envelope[[]request]](s.server, "/api/permission/request")
	var prompts []Prompt
	for _, r := range requests.Data {
		prompts = append(prompts, Prompt{Action: r.Action, Resources: r.Resources, Always: r.Save})
		path := "/api/session/" + r.SessionID + "/permission/" + r.ID + "/reply"
		post[json.RawMessage](s.server, path, map[string]any{"decision": answer})
	}
	return prompts
}
