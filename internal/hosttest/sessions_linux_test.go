package hosttest

import "encoding/json"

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
