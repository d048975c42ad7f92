//go:build bench

package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

var edits = flag.Int("edits", 10_000, "how many edits the language server gets")

// editor times the language server from each edit of a rule to its diagnostics.
func (b bench) editor() {
	dir := b.tree("editor", medium)
	commit(dir)
	cold := measure(dir, b.running("check"))[0]

	server := exec.Command(b.ocvet, "lsp")
	server.Dir, server.Env = dir, environment(dir)
	input := value(server.StdinPipe())
	client := client{jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{value(server.StdoutPipe()), input})}
	check(server.Start())
	client.send(jsonrpc2.NewCall(jsonrpc2.NewNumberID(1), protocol.MethodInitialize, []byte(`{"capabilities": {}}`)))
	config, file := read(configIn(dir)), uri.File(configIn(dir))
	opened := protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: file, Text: config}}
	client.send(jsonrpc2.NewNotification(protocol.MethodTextDocumentDidOpen, value(protocol.Marshal(&opened))))
	client.awaitDiagnostics(file)

	var times []time.Duration
	var early string
	for i := range *edits {
		text := withRules(config, taskRule(i))
		var changed protocol.DidChangeTextDocumentParams
		changed.TextDocument.URI = file
		whole := &protocol.TextDocumentContentChangeWholeDocument{Text: text}
		changed.ContentChanges = append(changed.ContentChanges, whole)
		start := time.Now()
		client.send(jsonrpc2.NewNotification(protocol.MethodTextDocumentDidChange, value(protocol.Marshal(&changed))))
		client.awaitDiagnostics(file)
		times = append(times, time.Since(start))
		if i == *edits/10 {
			early = residentMemory(server.Process.Pid)
		}
	}
	header("Skills, rules", "Cold check", "Edit to diagnostics", "Of the check", "Memory, a tenth in", "At the end")
	row(medium.String(), cold.String(), milliseconds(median(times)), ratio(median(times), cold.wall), early,
		residentMemory(server.Process.Pid))
	check(input.Close())
	check(server.Wait())
}

type client struct{ stream jsonrpc2.Stream }

func (c client) send(message jsonrpc2.Message) { value(c.stream.Write(context.Background(), message)) }

func (c client) awaitDiagnostics(file uri.URI) {
	for {
		message, _, err := c.stream.Read(context.Background())
		check(err)
		var published struct {
			URI uri.URI `json:"uri"`
		}
		if notification, ok := message.(*jsonrpc2.Notification); ok {
			check(protocol.Unmarshal(notification.Params(), &published))
		}
		if published.URI == file {
			return
		}
	}
}

func residentMemory(pid int) string {
	_, line, _ := strings.Cut(read(fmt.Sprintf("/proc/%d/status", pid)), "VmRSS:")
	var kibibytes int64
	value(fmt.Sscan(line, &kibibytes))
	return mebibytes(kibibytes >> 10)
}
