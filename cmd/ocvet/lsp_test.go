package main

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"ocvet/internal/hosttest"
)

const (
	editedConfig = "project/opencode.jsonc"
	editedAgent  = "project/.opencode/agents/review.md"
	editedSkill  = "project/.opencode/skills/pdf/SKILL.md"

	pdfSkill = "---\nname: pdf\ndescription: Reads PDF files.\n---\n"
	deadDeny = `{
  "permissions": [
    { "action": "skill", "resource": "pdf", "effect": "deny" },
    { "action": "skill", "resource": "p*", "effect": "allow" }
  ]
}
`
	bytesAsColumns = protocol.PositionEncodingKindUTF8
)

func editorOn(t *testing.T, files map[string]string) *editor {
	t.Helper()
	return startEditor(t, &hosttest.Case{Files: files}, bytesAsColumns, "project")
}

func TestEditorGetsRangesInItsEncoding(t *testing.T) {
	const text = "{\r\n/* é😀 */ \"shar\": \"manual\", \"permissions\": []}"
	for encoding, column := range map[protocol.PositionEncodingKind]uint32{"utf-8": 13, "utf-16": 10, "utf-32": 9} {
		e := startEditor(t, &hosttest.Case{}, encoding, "project")
		e.write(editedConfig, text)
		e.expect(editedConfig, "2 ignored-key")
		got := e.diagnostics[e.uri(editedConfig)][0].Range
		if got.Start.Character != column || got.End.Character != column+uint32(len(`"shar"`)) {
			t.Errorf("in %s the key is at %v", encoding, got)
		}
	}
}

func TestEditorSeesOneFileChangeAnother(t *testing.T) {
	config := `{"permissions": [{"action": "skill", "resource": "forms", "effect": "deny"}]}`
	e := editorOn(t, map[string]string{editedConfig: config})
	e.expect(editedConfig, "")
	e.write(editedSkill, strings.Replace(pdfSkill, "pdf", "forms", 1))
	e.expect(editedConfig, "1 id-mismatch")
	related := e.diagnostics[e.uri(editedConfig)][0].RelatedInformation
	if related[0].Location.URI != e.uri(editedSkill) {
		t.Errorf("the related place is %v", related)
	}

	e.write("project/.ocvet.jsonc", `{"rules": {"id-mismatch": "loud"}}`)
	e.expect("project/.ocvet.jsonc", "1 settings")
	e.write("project/.ocvet.jsonc", `{"rules": {"id-mismatch": "off"}}`)
	e.expect("project/.ocvet.jsonc", "")
	e.expect(editedConfig, "")

	closed := protocol.DidCloseTextDocumentParams{}
	closed.TextDocument.URI = e.uri("project/.ocvet.jsonc")
	tell(e, protocol.MethodTextDocumentDidClose, &closed)
	e.expect(editedConfig, "1 id-mismatch")
}

func TestEditorFollowsTheDiskAndItsFolders(t *testing.T) {
	e := editorOn(t, map[string]string{editedSkill: pdfSkill, "other/opencode.json": "{"})
	e.expect(editedConfig, "")
	e.Write(t, editedConfig, deadDeny)
	tell(e, protocol.MethodWorkspaceDidChangeWatchedFiles, &protocol.DidChangeWatchedFilesParams{})
	e.expect(editedConfig, "3 shadowed-rule")

	event := protocol.WorkspaceFoldersChangeEvent{Added: e.folders("other"), Removed: e.folders("project")}
	tell(e, protocol.MethodWorkspaceDidChangeWorkspaceFolders, &protocol.DidChangeWorkspaceFoldersParams{Event: event})
	e.expect(editedConfig, "")
	e.expect("other/opencode.json", "1 syntax-error")
}

func TestEditorReadsTheSettingsOfItsFolderInARepository(t *testing.T) {
	files := map[string]string{
		"all/project/.ocvet.jsonc": `{"rules": {"shadowed-rule": "off"}}`,
		"all/" + editedSkill:       pdfSkill,
	}
	for folder, want := range map[string]string{"all/project": "", "all": "3 shadowed-rule"} {
		e := startEditor(t, &hosttest.Case{Files: files, Git: []string{"all"}}, bytesAsColumns, folder)
		e.write("all/"+editedConfig, deadDeny)
		e.expect("all/"+editedConfig, want)
	}
}

func TestEditorChecksAConfigThatGitIgnores(t *testing.T) {
	files := map[string]string{"project/.gitignore": "opencode.jsonc\n", editedConfig: "{}", editedSkill: pdfSkill}
	e := startEditor(t, &hosttest.Case{Files: files, Git: []string{"project"}}, bytesAsColumns, "project")
	e.write(editedConfig, deadDeny)
	e.expect(editedConfig, "3 shadowed-rule")
}

func TestEditorGivesAGlobalFileItsSetup(t *testing.T) {
	const global = ".config/opencode/opencode.jsonc"
	config := `{"permissions": [{"action": "skill", "resource": "forms", "effect": "deny"}]}`
	skill := strings.Replace(pdfSkill, "pdf", "forms", 1)
	for name, c := range map[string]*hosttest.Case{
		"in place": {Files: map[string]string{global: "{}", ".claude/skills/pdf/SKILL.md": skill}},
		"through a link": {
			Files: map[string]string{"dots/opencode/opencode.jsonc": "{}", "dots/opencode/skills/pdf/SKILL.md": skill},
			Links: map[string]string{global: "../../dots/opencode/opencode.jsonc"},
			Git:   []string{"dots"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := startEditor(t, c, bytesAsColumns)
			e.write(global, config)
			e.expect(global, "1 id-mismatch")
		})
	}
}

// actions returns those that are offered for some lines of a file.
func (e *editor) actions(name string, first, last uint32) []protocol.CodeAction {
	var params protocol.CodeActionParams
	params.TextDocument.URI = e.uri(name)
	params.Range.Start.Line = first - 1
	params.Range.End.Line = last - 1
	return request[[]protocol.CodeAction](e, protocol.MethodTextDocumentCodeAction, &params)
}

// act applies the code action whose title has some words, on a line of a file.
func (e *editor) act(name string, line uint32, title string) {
	e.t.Helper()
	actions := e.actions(name, line, line)
	chosen := slices.IndexFunc(actions, func(a protocol.CodeAction) bool { return strings.Contains(a.Title, title) })
	if chosen < 0 {
		e.t.Fatalf("no action says %q: %+v", title, actions)
	}
	e.apply(name, actions[chosen].Edit.Changes[e.uri(name)])
}

func TestEditorAppliesActions(t *testing.T) {
	e := editorOn(t, map[string]string{editedConfig: "{}", editedSkill: pdfSkill})
	for _, title := range []string{"(unsafe", "Suppress shadowed-rule"} {
		e.write(editedConfig, strings.ReplaceAll(deadDeny, "\n", "\r\n"))
		e.expect(editedConfig, "3 shadowed-rule")
		e.act(editedConfig, 3, title)
		e.expect(editedConfig, "")
	}

	const rule = `    { "action": "skill", "resource": "pdf", "effect": "ask" }`
	e.write(editedConfig, "{\n  \"permissions\": [\n"+rule+",\n"+rule+",\n"+rule+"\n  ]\n}\n")
	e.act(editedConfig, 1, "Fix all")
	if want := "{\n  \"permissions\": [\n" + rule + "\n  ]\n}\n"; e.texts[editedConfig] != want {
		t.Errorf("fixing all gives %s", e.texts[editedConfig])
	}

	e.write(editedConfig, "{}")
	e.write(editedAgent, "---\npermission:\n  skill:\n    pdf: deny\n    p*: allow\n---\n")
	e.act(editedAgent, 4, "Suppress shadowed-rule")
	e.expect(editedAgent, "")
	if got := readFile(t, e.Path(editedConfig)); got != "{}" {
		t.Errorf("the server wrote %s", got)
	}
}

func TestEditorOffersEachSuppressionOnce(t *testing.T) {
	e := editorOn(t, nil)
	e.write(editedConfig, "{\n  \"shar\": 1, \"modl\": 2,\n  \"usernam\": 3\n}\n")
	var got []string
	for _, action := range e.actions(editedConfig, 2, 3) {
		if strings.HasPrefix(action.Title, "Suppress") {
			got = append(got, action.Title)
		}
	}
	want := []string{"Suppress ignored-key on line 2, with a reason", "Suppress ignored-key on line 3, with a reason"}
	if !slices.Equal(got, want) {
		t.Errorf("it offers %q", got)
	}
}

func TestEditorGetsTheLastOfManyQuickEdits(t *testing.T) {
	e := editorOn(t, map[string]string{editedSkill: pdfSkill})
	for i := range 200 {
		e.write(editedConfig, strings.Repeat(" ", 97*i)+"{}")
	}
	e.write(editedConfig, deadDeny)
	e.expect(editedConfig, "3 shadowed-rule")
}

func TestEditorSurvivesMalformedMessages(t *testing.T) {
	e := editorOn(t, map[string]string{editedSkill: pdfSkill})
	frame := func(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }
	for _, bytes := range []string{
		"no header at all", "Content-Length: many\r\n\r\n{}",
		"Content-Length: 99999999\r\n\r\n", "Content-Length: -1\r\n\r\n",
		frame(""), frame("{"), frame("[]"), frame("\xff"), frame(`{"jsonrpc": "2.0"}`),
		frame(`{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": 3}`),
		frame(`{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": {"uri": "x:1"}}}`),
		frame(`{"jsonrpc": "2.0", "method": "textDocument/didChange"}`),
		frame(`{"jsonrpc": "2.0", "id": "a", "method": "textDocument/hover", "params": null}`),
	} {
		_, err := io.WriteString(e.input, bytes)
		must(t, err)
	}
	response := e.call(protocol.MethodTextDocumentHover, jsonrpc2.RawMessage(`{"position": "x"}`))
	if response.Err() == nil {
		t.Errorf("wrong parameters give %s", response.Result())
	}
	e.write(editedConfig, deadDeny)
	e.expect(editedConfig, "3 shadowed-rule")

	must(t, e.call(protocol.MethodShutdown, nil).Err())
	tell(e, protocol.MethodExit, &struct{}{})
	must(t, e.process.Wait())
}

func TestDiagnosticsEqualCheckAfterRandomEdits(t *testing.T) {
	files := map[string]string{
		editedConfig: deadDeny,
		editedSkill:  pdfSkill,
		editedAgent:  "---\nmode: subagent\npermission:\n  bash:\n    git push: deny\n    \"*\": allow\n---\n",
	}
	pieces := []string{"", "", "*", "x", "\n", ",", `"`, "é", "deny", "  ",
		"// ocvet:ignore shadowed-rule meant\n", "---\n"}
	for seed := range uint64(6) {
		rng := rand.New(rand.NewPCG(seed, 0))
		e := editorOn(t, files)
		names := slices.Sorted(maps.Keys(files))
		for _, name := range names {
			e.write(name, files[name])
		}
		for range 8 {
			name := names[rng.IntN(len(names))]
			if rng.IntN(4) == 0 {
				e.write(name, files[name])
				continue
			}
			runes := []rune(e.texts[name])
			from := rng.IntN(len(runes) + 1)
			head, tail := string(runes[:from]), string(runes[min(from+rng.IntN(3), len(runes)):])
			text, piece := e.texts[name], pieces[rng.IntN(len(pieces))]
			edited := protocol.Range{Start: positionOf(text, len(head)), End: positionOf(text, len(text)-len(tail))}
			e.change(name, &protocol.TextDocumentContentChangePartial{Range: edited, Text: piece})
			e.texts[name] = head + piece + tail
			// Whatever the text has become, these must answer.
			at := e.typeAt(name, head+"‸"+piece+tail)
			e.hover(at)
			e.complete(at)
			e.compareWithCheck()
		}
	}
}

// compareWithCheck runs check on a copy of the texts, since the server's disk must stay as it was.
func (e *editor) compareWithCheck() {
	e.t.Helper()
	e.settle()
	var got, want []string
	for name := range e.texts {
		for _, d := range e.diagnostics[e.uri(name)] {
			got = append(got, fmt.Sprintf("%s:%d %s %s", name, d.Range.Start.Line+1, d.Code, d.Message))
		}
	}
	for _, f := range ask[findings](e.t, (&hosttest.Case{Files: e.texts}).LayOut(e.t)).Findings {
		want = append(want, fmt.Sprintf("project/%s:%d %s %s", f.File, f.Line, f.Rule, f.Message))
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		e.t.Fatalf("on %q\nthe server has %q\ncheck has %q", e.texts, got, want)
	}
}
