package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"ocvet/internal/hosttest"
)

// editor is a client of a running language server.
type editor struct {
	t *testing.T
	hosttest.Machine
	process *exec.Cmd
	input   io.WriteCloser
	stream  jsonrpc2.Stream
	lastID  int64
	texts   map[string]string
	// diagnostics holds the latest that came for each file.
	diagnostics map[uri.URI][]protocol.Diagnostic
}

// startEditor starts a server on the files. The workspace is the folders, under the scratch home.
func startEditor(t *testing.T, c *hosttest.Case, encoding protocol.PositionEncodingKind, folders ...string) *editor {
	t.Helper()
	e := &editor{t: t, Machine: c.LayOut(t), texts: map[string]string{}}
	e.diagnostics = map[uri.URI][]protocol.Diagnostic{}
	e.process = exec.Command("ocvet", "lsp")
	e.process.Dir = e.Cwd
	e.process.Env = isolatedEnviron(e.Machine)
	e.process.Stderr = os.Stderr
	output, err := e.process.StdoutPipe()
	must(t, err)
	e.input, err = e.process.StdinPipe()
	must(t, err)
	must(t, e.process.Start())
	t.Cleanup(func() {
		_ = e.input.Close() // the test may have ended the server already
		_ = e.process.Wait()
	})
	e.stream = jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{output, e.input})

	var params protocol.InitializeParams
	params.WorkspaceFolders = protocol.NewNullable(e.folders(folders...))
	params.Capabilities.General = &protocol.GeneralClientCapabilities{
		PositionEncodings: []protocol.PositionEncodingKind{encoding},
	}
	request[protocol.InitializeResult](e, protocol.MethodInitialize, &params)
	tell(e, protocol.MethodInitialized, &protocol.InitializedParams{})
	return e
}

func (e *editor) folders(names ...string) []protocol.WorkspaceFolder {
	folders := []protocol.WorkspaceFolder{}
	for _, name := range names {
		folders = append(folders, protocol.WorkspaceFolder{URI: e.uri(name), Name: name})
	}
	return folders
}

func (e *editor) uri(name string) uri.URI { return uri.File(e.Path(name)) }

func encode[P any](e *editor, params *P) jsonrpc2.RawMessage {
	encoded, err := protocol.Marshal(params)
	must(e.t, err)
	return encoded
}

func tell[P any](e *editor, method string, params *P) {
	_, err := e.stream.Write(context.Background(), jsonrpc2.NewNotification(method, encode(e, params)))
	must(e.t, err)
}

func request[R, P any](e *editor, method string, params *P) R {
	e.t.Helper()
	response := e.call(method, encode(e, params))
	must(e.t, response.Err())
	var result R
	must(e.t, protocol.Unmarshal(response.Result(), &result))
	return result
}

func (e *editor) call(method string, params jsonrpc2.RawMessage) *jsonrpc2.Response {
	e.lastID++
	id := jsonrpc2.NewNumberID(e.lastID)
	_, err := e.stream.Write(context.Background(), jsonrpc2.NewCall(id, method, params))
	must(e.t, err)
	for {
		if response, ok := e.read().(*jsonrpc2.Response); ok && response.ID() == id {
			return response
		}
	}
}

func (e *editor) read() jsonrpc2.Message {
	message, _, err := e.stream.Read(context.Background())
	must(e.t, err)
	notification, ok := message.(*jsonrpc2.Notification)
	if !ok {
		return message
	}
	if notification.Method() != protocol.MethodTextDocumentPublishDiagnostics {
		e.t.Fatalf("the server says %s", notification.Params())
	}
	var params protocol.PublishDiagnosticsParams
	must(e.t, protocol.Unmarshal(notification.Params(), &params))
	e.diagnostics[params.URI] = params.Diagnostics
	return message
}

// settle returns once the server has published all that it will, which it does before it answers any request.
func (e *editor) settle() { e.call("idle", nil) }

// found returns "LINE RULE" for each diagnostic of a file but the notes.
func (e *editor) found(name string) string {
	e.settle()
	var all []string
	for _, d := range e.diagnostics[e.uri(name)] {
		if d.Severity != protocol.DiagnosticSeverityInformation {
			all = append(all, fmt.Sprint(d.Range.Start.Line+1, " ", d.Code))
		}
	}
	return strings.Join(all, ", ")
}

func (e *editor) expect(name, want string) {
	e.t.Helper()
	if got := e.found(name); got != want {
		e.t.Errorf("%s has %q, want %q", name, got, want)
	}
}

// write opens a file with a text, or replaces the text of one that is open.
func (e *editor) write(name, text string) {
	_, isOpen := e.texts[name]
	e.texts[name] = text
	if !isOpen {
		item := protocol.TextDocumentItem{URI: e.uri(name), Text: text}
		tell(e, protocol.MethodTextDocumentDidOpen, &protocol.DidOpenTextDocumentParams{TextDocument: item})
		return
	}
	e.change(name, &protocol.TextDocumentContentChangeWholeDocument{Text: text})
}

func (e *editor) change(name string, change protocol.TextDocumentContentChangeEvent) {
	params := protocol.DidChangeTextDocumentParams{ContentChanges: []protocol.TextDocumentContentChangeEvent{change}}
	params.TextDocument.URI = e.uri(name)
	tell(e, protocol.MethodTextDocumentDidChange, &params)
}

// positionOf converts an offset, in an editor that counts bytes.
func positionOf(text string, offset int) protocol.Position {
	lineStart := strings.LastIndexByte(text[:offset], '\n') + 1
	return protocol.Position{Line: uint32(strings.Count(text[:offset], "\n")), Character: uint32(offset - lineStart)}
}

// typeAt writes a text in which ‸ marks the cursor, and returns that place.
func (e *editor) typeAt(name, marked string) protocol.TextDocumentPositionParams {
	before, after, _ := strings.Cut(marked, "‸")
	e.write(name, before+after)
	return protocol.TextDocumentPositionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: e.uri(name)},
		Position:     positionOf(before, len(before)),
	}
}

// apply makes a file's edits, in an editor that counts bytes.
func (e *editor) apply(name string, edits []protocol.TextEdit) {
	text := e.texts[name]
	lines := strings.SplitAfter(text, "\n")
	offset := func(p protocol.Position) int { return len(strings.Join(lines[:p.Line], "")) + int(p.Character) }
	for _, edit := range slices.Backward(edits) {
		text = text[:offset(edit.Range.Start)] + edit.NewText + text[offset(edit.Range.End):]
	}
	e.write(name, text)
}
