package lsp

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"ocvet/internal/lazy"
)

// The library's stream does not look for the next message after a malformed header, and
// its server handles messages out of order. So only its types and its codec are used.

// longestMessage holds the largest file that ocvet reads, with its escapes.
const longestMessage = 64 << 20

var frameHeader = lazy.Regexp(`(?i)content-length:[ \t]*(\d{1,8})[ \t]*\r?\n(?:[\w-]+:[^\n]*\n)*\r?\n`)

// splitFrame finds the body of the next message, past any bytes that are not one.
func splitFrame(data []byte, _ bool) (int, []byte, error) {
	header := frameHeader().FindSubmatchIndex(data)
	if header == nil {
		const longestHeader = 1024
		return max(len(data)-longestHeader, 0), nil, nil
	}
	length, _ := strconv.Atoi(string(data[header[2]:header[3]])) // it is at most eight digits
	start := header[1]
	switch {
	case length > longestMessage:
		return start, []byte{}, nil
	case start+length > len(data):
		return header[0], nil, nil
	default:
		return start + length, data[start : start+length], nil
	}
}

// received is a message, or the reason that one could not be decoded.
type received struct {
	message jsonrpc2.Message
	err     error
}

// receive reads messages until the input ends.
func receive(in io.Reader) <-chan received {
	const queued = 256
	inbox := make(chan received, queued)
	go func() {
		defer close(inbox)
		frames := bufio.NewScanner(in)
		frames.Buffer(nil, 2*longestMessage)
		frames.Split(splitFrame)
		for frames.Scan() {
			// A decoded message points into its bytes, which the scanner would reuse, so it gets a copy.
			message, err := jsonrpc2.DecodeMessage(bytes.ToValidUTF8(frames.Bytes(), []byte("\uFFFD")))
			inbox <- received{message: message, err: err}
		}
	}()
	return inbox
}

// send writes a message. The first failure is kept, and ends the server.
func (s *server) send(message jsonrpc2.Message) {
	body, err := jsonrpc2.EncodeMessage(message)
	if err == nil {
		_, err = fmt.Fprintf(s.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	s.failIf(err)
}

func (s *server) failIf(err error) {
	if s.failure == nil {
		s.failure = err
	}
}

func notify[P any](s *server, method string, params *P) {
	encoded, err := protocol.Marshal(params)
	s.failIf(err)
	s.send(jsonrpc2.NewNotification(method, encoded))
}

// handler takes the parameters of a method, and returns its result.
type handler func(params jsonrpc2.RawMessage) (jsonrpc2.RawMessage, error)

// noParams and noResult are for the methods that have none.
type (
	noParams struct{}
	noResult *struct{}
)

// answering makes a handler of a function that answers a request.
func answering[P, R any](answer func(*P) R) handler {
	return func(encoded jsonrpc2.RawMessage) (jsonrpc2.RawMessage, error) {
		var params P
		if len(encoded) > 0 {
			if err := protocol.Unmarshal(encoded, &params); err != nil {
				return nil, jsonrpc2.ErrInvalidParams
			}
		}
		return protocol.Marshal(answer(&params))
	}
}

// heeding makes a handler of a function that takes a notification.
func heeding[P any](heed func(*P)) handler {
	return answering(func(params *P) noResult {
		heed(params)
		return nil
	})
}
