package hosttest

import (
	"cmp"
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
