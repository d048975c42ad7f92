package hosttest

import (
	"encoding/json"
	"fmt"
)

// Call is one use of a tool. Parameters["prompt"] of a subagent's call is the
// Call that the subagent makes.
type Call struct {
	Tool       string
	Parameters map[string]any
}

// MarshalJSON writes [tool, parameters].
func (c Call) MarshalJSON() ([]byte, error) { return json.Marshal([]any{c.Tool, c.Parameters}) }

// UnmarshalJSON reads [tool, parameters].
func (c *Call) UnmarshalJSON(data []byte) error { return readTuple(data, &c.Tool, &c.Parameters) }

// Text returns a parameter that is a string, or "".
func (c Call) Text(name string) string {
	text, _ := c.Parameters[name].(string)
	return text
}

// Play is a call that a scripted model makes in a real session.
type Play struct {
	Agent string
	Call
	// Answer is the reply to every prompt: "once" (the default), "always" or "reject".
	Answer string
}

// MarshalJSON writes [agent, tool, parameters] and the answer, if there is one.
func (p Play) MarshalJSON() ([]byte, error) {
	tuple := []any{p.Agent, p.Tool, p.Parameters}
	if p.Answer != "" {
		tuple = append(tuple, p.Answer)
	}
	return json.Marshal(tuple)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (p *Play) UnmarshalJSON(data []byte) error {
	return readTuple(data, &p.Agent, &p.Tool, &p.Parameters, &p.Answer)
}

// Played is what came of a play.
type Played struct {
	Asked []Prompt `json:"asked"`
	// Changed are the files below the start folder that differ afterwards.
	Changed []string `json:"changed"`
	// Result is what the innermost agent got back from its tool.
	Result string `json:"result"`
}

// Prompt is a question that OpenCode put to the user.
type Prompt struct {
	Action    string
	Resources []string
	// Always are the patterns that an answer of "always" would allow.
	Always []string
}

// MarshalJSON writes [action, resources, always].
func (p Prompt) MarshalJSON() ([]byte, error) {
	return json.Marshal([]any{p.Action, p.Resources, p.Always})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (p *Prompt) UnmarshalJSON(data []byte) error {
	return readTuple(data, &p.Action, &p.Resources, &p.Always)
}

// readTuple reads the items of a JSON list into the fields. The last ones may be missing.
func readTuple(data []byte, fields ...any) error {
	count := len(fields)
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	if len(fields) > count {
		return fmt.Errorf("more than %d items in %s", count, data)
	}
	return nil
}
