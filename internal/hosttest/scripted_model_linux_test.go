package hosttest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// callMark comes before the call in a prompt.
const callMark = "CALL "

// scriptedModel is a chat model on loopback that makes the one call written in its prompt.
type scriptedModel struct {
	url string

	mu sync.Mutex
	// results are what each agent got back from its tool, innermost first.
	results []string
}

func startScriptedModel(t *testing.T) *scriptedModel {
	t.Helper()
	model := &scriptedModel{}
	listener := httptest.NewServer(model)
	t.Cleanup(listener.Close)
	model.url = listener.URL
	return model
}

// config makes OpenCode use the model.
func (m *scriptedModel) config() string {
	return fmt.Sprintf(`{"model": "scripted/m", "provider": {"scripted": {
		"npm": "@ai-sdk/openai-compatible",
		"options": {"baseURL": "%s/v1", "apiKey": "none"},
		"models": {"m": {"tool_call": true}}}}}`, m.url)
}

// script returns the prompt that makes the model use a tool.
func script(t *testing.T, call Call) string {
	t.Helper()
	if prompt, given := call.Parameters["prompt"]; given && call.Text("prompt") == "" {
		var inner Call
		Must(t, json.Unmarshal(encode(t, prompt), &inner))
		call.Parameters = maps.Clone(call.Parameters)
		call.Parameters["prompt"] = script(t, inner)
	}
	return callMark + string(encode(t, call))
}

func encode(t *testing.T, value any) []byte {
	t.Helper()
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	Must(t, encoder.Encode(value))
	return []byte(text.String())
}

func (m *scriptedModel) forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.results = nil
}

// result returns what the innermost agent got back, and whether it has yet.
func (m *scriptedModel) result() (string, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.results) == 0 {
		return "", false
	}
	return m.results[0], true
}

type chatRequest struct {
	Messages []chatMessage
	Tools    []chatTool
}

type chatTool struct{ Function struct{ Name string } }

type chatMessage struct {
	Role string
	// Content is a string, or a list of parts.
	Content json.RawMessage
}

func (c chatMessage) text() string {
	var text string
	if json.Unmarshal(c.Content, &text) == nil {
		return text
	}
	var parts []struct{ Text string }
	if json.Unmarshal(c.Content, &parts) == nil {
		for _, part := range parts {
			text += part.Text
		}
	}
	return text
}

// last returns the text of the role's last message that holds a part.
func (r chatRequest) last(role, part string) (string, bool) {
	for _, message := range slices.Backward(r.Messages) {
		if message.Role == role && strings.Contains(message.text(), part) {
			return message.text(), true
		}
	}
	return "", false
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request chatRequest
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	delta, finish := m.reply(request)
	w.Header().Set("Content-Type", "text/event-stream")
	const chunk = `data: {"id": "1", "object": "chat.completion.chunk", "created": 0, "model": "m", ` +
		`"choices": [{"index": 0, "delta": {%s}, "finish_reason": %s}]}` + "\n\n"
	events := fmt.Sprintf(chunk, `"role": "assistant", `+delta, "null") + fmt.Sprintf(chunk, "", quote(finish))
	_, _ = fmt.Fprint(w, events+"data: [DONE]\n\n") // A host that hung up shows as a play that never ends.
}

// reply makes the call if it is still to be made, and else repeats its result.
func (m *scriptedModel) reply(request chatRequest) (delta, finish string) {
	prompt, scripted := request.last("user", callMark)
	if !scripted {
		return `"content": "done"`, "stop"
	}
	if result, called := request.last("tool", ""); called {
		return m.finish(result)
	}
	_, text, _ := strings.Cut(prompt, callMark)
	var call Call
	if err := json.NewDecoder(strings.NewReader(text)).Decode(&call); err != nil {
		return m.finish(err.Error())
	}
	// With no tool named, the result is all that the agent was told.
	if call.Tool == "" {
		return m.finish(prompt)
	}
	if !slices.ContainsFunc(request.Tools, func(tool chatTool) bool { return tool.Function.Name == call.Tool }) {
		return m.finish(notOffered)
	}
	arguments, err := json.Marshal(call.Parameters)
	if err != nil {
		return m.finish(err.Error())
	}
	function := fmt.Sprintf(`{"name": %s, "arguments": %s}`, quote(call.Tool), quote(string(arguments)))
	calls := `[{"index": 0, "id": "call_1", "type": "function", "function": ` + function + "}]"
	return `"tool_calls": ` + calls, "tool_calls"
}

func (m *scriptedModel) finish(result string) (delta, finish string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.results = append(m.results, result)
	return `"content": ` + quote(result), "stop"
}
