package main

import (
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func (e *editor) hover(at protocol.TextDocumentPositionParams) string {
	params := protocol.HoverParams{TextDocumentPositionParams: at}
	answer := request[*struct {
		Contents protocol.MarkupContent `json:"contents"`
	}](e, protocol.MethodTextDocumentHover, &params)
	if answer == nil {
		return ""
	}
	return answer.Contents.Value
}

func (e *editor) complete(at protocol.TextDocumentPositionParams) []protocol.CompletionItem {
	params := protocol.CompletionParams{TextDocumentPositionParams: at}
	return request[protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, &params).Items
}

// editorWithNames has a skill, an agent and a server for rules to name.
func editorWithNames(t *testing.T, generation string) *editor {
	return editorOn(t, map[string]string{
		"project/.ocvet.jsonc":            `{"host": "` + generation + `"}`,
		"project/.opencode/opencode.json": `{"mcp": {"docs": {"type": "remote", "url": "https://example.com"}}}`,
		editedSkill:                       pdfSkill,
		editedAgent:                       "---\nmode: subagent\n---\n",
	})
}

func TestCompletion(t *testing.T) {
	editors := map[string]*editor{"v1": editorWithNames(t, "v1"), "v2": editorWithNames(t, "v2")}
	const other = "project/.opencode/agents/other.md"
	for _, c := range []struct{ host, file, text, offers, lacks, becomes string }{
		{"v2", editedConfig, `{"‸"}`, "permissions", "permission", `{"permissions"}`},
		{"v1", editedConfig, "{\n  per‸\n}", "permission", "permissions", "{\n  \"permission\"\n}"},
		{"v2", editedConfig, `{"permissions": [{"action": "s‸`, "shell", "bash", `{"permissions": [{"action": "shell`},
		{"v2", editedConfig, `{"permissions": [{"action": "‸"}]}`, "docs_*", "", ""},
		{"v2", editedConfig, `{"permissions": [{"action": "edit", ‸}]}`, "effect", "action", ""},
		{"v2", editedConfig, `{"permissions": [{"resource": "‸", "action": "skill"}]}`, "pdf", "review", ""},
		{"v2", editedConfig, `{"permissions": [{"action": "subagent", "resource": ‸`, "review", "pdf", ""},
		{"v2", editedConfig, "{\"share\": \"auto\"\n\"permissions\": [{\"effect\": \"d‸x\"\n]", "deny", "", ""},
		{"v1", editedConfig, `{"permission": {"‸": "ask"}}`, "bash", "shell", `{"permission": {"bash": "ask"}}`},
		{"v1", editedConfig, `{"permission": {"skill": {"‸`, "pdf", "bash", ""},
		{"v1", editedConfig, `{"permission": {"bash": {"*": ‸}}}`, "ask", "", `{"permission": {"bash": {"*": "ask"}}}`},
		{"v2", editedConfig, `{ // "‸`, "", "permissions", ""},
		{"v1", other, "---\nmo‸\n---\n", "mode", "", "---\nmode\n---\n"},
		{"v1", other, "---\npermission:\n  edit: ‸", "deny", "", ""},
		{"v1", other, "---\r\ntools:\r\n  ‸\r\n---\r\n", "docs_*", "", "---\r\ntools:\r\n  \"docs_*\"\r\n---\r\n"},
		{"v2", other, "---\npermissions:\n  - { action: skill, resource: ‸\n---\n", "pdf", "", ""},
		{"v2", other, "---\npermissions:\n  - action: sh‸\n---\n", "shell", "", ""},
		{"v2", other, "---\nmode: all\n---\nmo‸", "", "mode", ""},
		{"v2", editedSkill, "---\nname: pdf\nde‸\n---\n", "description", "name", ""},
		{"v2", "project/.ocvet.jsonc", `{"rules": {"‸`, "shadowed-rule", "", ""},
	} {
		e := editors[c.host]
		items := e.complete(e.typeAt(c.file, c.text))
		indexOf := func(label string) int {
			return slices.IndexFunc(items, func(item protocol.CompletionItem) bool { return item.Label == label })
		}
		if c.offers != "" && indexOf(c.offers) < 0 || indexOf(c.lacks) >= 0 {
			t.Errorf("%s on %s: %q is at %d, and %q at %d",
				c.text, c.host, c.offers, indexOf(c.offers), c.lacks, indexOf(c.lacks))
			continue
		}
		if c.becomes != "" {
			e.apply(c.file, []protocol.TextEdit{*items[indexOf(c.offers)].TextEdit.(*protocol.TextEdit)})
			if e.texts[c.file] != c.becomes {
				t.Errorf("%s becomes %s", c.text, e.texts[c.file])
			}
		}
	}
}

const hoveredConfig = `{
  "permissions": [
    { "action": "shell", "resource": "*", "effect": "ask" },
    { "action": "shell", "resource": "git push *", "effect": "deny" },
    { "action": "shell", "resource": "git *", "effect": "allow" },
    { "action": "shell", "resource": "cat *", "effect": "allow" },
    { "action": "skill", "resource": "pdf", "effect": "deny" },
    { "action": "subagent", "resource": "review", "effect": "ask" }
  ],
  "agents": { "plan": { "permissions": [{ "action": "shell", "resource": "git *", "effect": "deny" }] } }
}`

func TestHover(t *testing.T) {
	e := editorWithNames(t, "v2")
	texts := []string{
		hoveredConfig,
		strings.Replace(hoveredConfig, "[\n", "[\n    { \"action\": \"re\n", 1),
		strings.Replace(hoveredConfig, `"ask" },`, `"ask" }`, 1),
		strings.TrimSuffix(hoveredConfig, "}"),
		strings.Replace(hoveredConfig, "[\n", "[{\n", 1),
		strings.Replace(hoveredConfig, `"allow" },`, `"allow" }, "x`, 2),
		strings.ReplaceAll(strings.Replace(hoveredConfig, "{", `{ "share": manual",`, 1), "\n", ""),
	}
	for before, says := range map[string][]string{
		`"git push *"`: {"decides nothing", "Overridden by", `allow shell "git *"`},
		`"git *"`:      {"`build`", "Overrides", `deny shell "git push *"`, "Overridden by", "for `plan`"},
		`"cat *"`:      {"cat .env"},
		`"pdf"`:        {"SKILL.md", "disabled"},
		`"plan"`:       {"Agent `plan`", "edit", "deny"},
	} {
		for _, text := range texts {
			got := e.hover(e.typeAt(editedConfig, strings.Replace(text, before, before[:2]+"‸"+before[2:], 1)))
			for _, part := range says {
				if !strings.Contains(got, part) {
					t.Errorf("at %s in\n%s\nit does not say %q:\n%s", before, text, part, got)
				}
			}
		}
	}
	if got := e.hover(e.typeAt(editedAgent, "---\nmo‸de: subagent\n---\n")); !strings.Contains(got, "Agent `review`") {
		t.Errorf("in an agent's file it says %q", got)
	}
}

func TestHoverGoesOnWhileTheSettingsAreWrong(t *testing.T) {
	const rule = `{"permissions": [{"action": "sh‸ell", "resource": "ls *", "effect": "deny"}]}`
	typing := editorWithNames(t, "v2")
	typing.hover(typing.typeAt(editedConfig, rule))
	typing.write("project/.ocvet.jsonc", "{")
	for _, e := range []*editor{typing, editorOn(t, map[string]string{"project/.ocvet.jsonc": "{"})} {
		got := e.hover(e.typeAt(editedConfig, strings.Replace(rule, "deny", "allow", 1)))
		if !strings.Contains(got, `allow shell "ls *"`) {
			t.Errorf("it says %q", got)
		}
		e.expect("project/.ocvet.jsonc", "1 settings")
	}
}

func TestGoToDefinition(t *testing.T) {
	e := editorWithNames(t, "v2")
	for name, file := range map[string]string{"pdf": editedSkill, "review": editedAgent} {
		at := e.typeAt(editedConfig, strings.Replace(hoveredConfig, name, "‸"+name, 1))
		params := protocol.DefinitionParams{TextDocumentPositionParams: at}
		got := request[[]protocol.Location](e, protocol.MethodTextDocumentDefinition, &params)
		if len(got) != 1 || got[0].URI != e.uri(file) {
			t.Errorf("%s is defined at %v", name, got)
		}
	}
}
