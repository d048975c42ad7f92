// Package lsp is the language server. It turns the protocol's documents and
// positions into sessions and spans, and knows nothing of OpenCode itself.
package lsp

import (
	"errors"
	"fmt"
	"io"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"ocvet/internal/session"
)

// ErrNoShutdown is how the server ends if it is told to exit before it is shut down.
var ErrNoShutdown = errors.New("the client left without a shutdown request")

// phase is how far the server is in its life.
type phase uint8

const (
	starting phase = iota
	running
	shutDown
)

// server handles one message at a time, in the order that they came.
type server struct {
	opener  session.Opener
	version string
	out     io.Writer
	inbox   <-chan received
	phase   phase
	failure error

	encoding protocol.PositionEncodingKind
	// clientWatches is set if the client can tell of changes on the disk.
	clientWatches bool
	// folders are the real paths of the workspace's folders.
	folders   []string
	documents map[uri.URI]*document
	projects  map[projectKey]*project
	// published holds the diagnostics that the client has, encoded, by file.
	published map[uri.URI]string
	// unpublished is set if anything has happened since they were sent.
	unpublished bool
	// polled is when the projects that no client watches were last read.
	polled   time.Time
	pollCost time.Duration
}

// Serve answers a client until it says exit or its input ends. It writes no file.
func Serve(opener session.Opener, version string, in io.Reader, out io.Writer) error {
	s := &server{
		opener:    opener,
		version:   version,
		out:       out,
		inbox:     receive(in),
		documents: map[uri.URI]*document{},
		projects:  map[projectKey]*project{},
		published: map[uri.URI]string{},
		polled:    time.Now(),
	}
	handlers := s.handlers()
	for s.failure == nil {
		select {
		case next, open := <-s.inbox:
			if !open {
				return nil
			}
			if isExit(next.message) {
				return s.exit()
			}
			s.handle(handlers, next)
			// While messages wait, what a check would find is already stale.
			if len(s.inbox) == 0 {
				s.surviving(s.publishUnlessOvertaken)
			}
		case <-time.After(time.Until(s.nextPoll())):
			s.surviving(s.poll)
		}
	}
	return s.failure
}

func (s *server) handlers() map[string]handler {
	return map[string]handler{
		protocol.MethodInitialize:  answering(s.initialize),
		protocol.MethodInitialized: heeding(func(*noParams) { s.askToWatch() }),
		protocol.MethodShutdown:    heeding(func(*noParams) { s.phase = shutDown }),

		protocol.MethodTextDocumentDidOpen:   heeding(s.didOpen),
		protocol.MethodTextDocumentDidChange: heeding(s.didChange),
		protocol.MethodTextDocumentDidClose:  heeding(s.didClose),
		protocol.MethodTextDocumentDidSave:   heeding(func(*noParams) { s.forgetDisk() }),

		protocol.MethodWorkspaceDidChangeWatchedFiles:     heeding(func(*noParams) { s.forgetDisk() }),
		protocol.MethodWorkspaceDidChangeWorkspaceFolders: heeding(s.didChangeFolders),

		protocol.MethodTextDocumentCodeAction: answering(s.codeActions),
		protocol.MethodTextDocumentHover:      answering(s.hover),
		protocol.MethodTextDocumentDefinition: answering(s.definition),
		protocol.MethodTextDocumentCompletion: answering(s.completion),
	}
}

func isExit(message jsonrpc2.Message) bool {
	request, ok := message.(jsonrpc2.RequestMessage)
	return ok && request.Method() == protocol.MethodExit
}

func (s *server) exit() error {
	if s.phase != shutDown {
		return ErrNoShutdown
	}
	return nil
}

func (s *server) handle(handlers map[string]handler, next received) {
	if next.err != nil {
		s.send(jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, jsonrpc2.ErrParse))
		return
	}
	request, ok := next.message.(jsonrpc2.RequestMessage)
	if !ok { // it answers the request to watch files
		return
	}
	call, wantsAnswer := request.(*jsonrpc2.Call)
	if wantsAnswer { // the answer needs the check anyway
		s.surviving(s.publish)
	} else {
		s.unpublished = true
	}
	var result jsonrpc2.RawMessage
	err := error(jsonrpc2.ErrInternal)
	s.surviving(func() { result, err = s.dispatch(handlers, request) })
	if wantsAnswer {
		s.send(jsonrpc2.NewResponse(call.ID(), result, err))
	}
}

func (s *server) dispatch(handlers map[string]handler, request jsonrpc2.RequestMessage) (jsonrpc2.RawMessage, error) {
	isInitialize := request.Method() == protocol.MethodInitialize
	switch {
	case s.phase == starting && !isInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "initialize comes first")
	case s.phase == shutDown || s.phase == running && isInitialize:
		return nil, jsonrpc2.ErrInvalidRequest
	case handlers[request.Method()] == nil:
		return nil, jsonrpc2.ErrMethodNotFound
	default:
		return handlers[request.Method()](request.Params())
	}
}

// surviving keeps a fault in one piece of work from ending the editor's session.
func (s *server) surviving(work func()) {
	defer func() {
		if fault := recover(); fault != nil {
			s.tell(fmt.Sprint("internal error: ", fault))
		}
	}()
	work()
}

func (s *server) tell(problem string) {
	message := protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: "ocvet: " + problem}
	notify(s, protocol.MethodWindowShowMessage, &message)
}
