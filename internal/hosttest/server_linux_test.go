package hosttest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	longestRun   = 10 * time.Minute
	longestWait  = time.Minute
	pollInterval = 30 * time.Millisecond
	password     = "local"
)

// server is a running OpenCode.
type server struct {
	t       *testing.T
	url     string
	logFile string
	cancel  context.CancelFunc
	ended   chan struct{}
}

// serve starts OpenCode on a machine, and stops it when the test ends. It
// returns nil for a server that did not come up.
func (h realHost) serve(t *testing.T, m Machine, environment ...string) *server {
	t.Helper()
	port := freePort(t)
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	Must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), longestRun)
	command := exec.CommandContext(ctx, h.binary, "serve", "--hostname", "127.0.0.1", "--port", port, "--print-logs")
	command.Dir = m.Cwd
	command.Stdout = log
	command.Stderr = log
	command.Env = append(hostEnvironment(m), environment...)
	Must(t, command.Start())
	Must(t, log.Close())

	s := &server{t: t, url: "http://127.0.0.1:" + port, logFile: log.Name(), cancel: cancel, ended: make(chan struct{})}
	go func() {
		_ = command.Wait() // It ends by being killed, or says why in its log.
		close(s.ended)
	}()
	t.Cleanup(s.stop)
	for !strings.Contains(s.log(), "listening on") {
		select {
		case <-s.ended:
			return nil
		case <-time.After(pollInterval):
		}
	}
	return s
}

func freePort(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	Must(t, listener.Close())
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// hostEnvironment switches off what needs the network. The machine's own variables come last, and win.
func hostEnvironment(m Machine) []string {
	environment := []string{"PATH=" + os.Getenv("PATH"), "OPENCODE_SERVER_PASSWORD=" + password}
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "FILEWATCHER", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"} {
		environment = append(environment, "OPENCODE_DISABLE_"+feature+"=1")
	}
	return append(environment, m.Environ()...)
}

func (s *server) stop() {
	s.cancel()
	<-s.ended
}

func (s *server) log() string {
	data, err := os.ReadFile(s.logFile)
	Must(s.t, err)
	return string(data)
}

// envelope is how V2 wraps each reply.
type envelope[T any] struct{ Data T }

// get reads a path. It reports false for an error status.
func get[T any](s *server, path string) (T, bool) { return send[T](s, http.MethodGet, path, nil) }

// post sends a value as JSON. It reports false for an error status.
func post[T any](s *server, path string, body map[string]any) (T, bool) {
	data, err := json.Marshal(body)
	Must(s.t, err)
	return send[T](s, http.MethodPost, path, data)
}

func send[T any](s *server, method, path string, body []byte) (T, bool) {
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, bytes.NewReader(body))
	Must(s.t, err)
	request.SetBasicAuth("opencode", password)
	request.Header.Set("Content-Type", "application/json")
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: longestWait}
	response, err := client.Do(request)
	Must(s.t, err)
	data, err := io.ReadAll(response.Body)
	Must(s.t, err)
	Must(s.t, response.Body.Close())
	var reply T
	if response.StatusCode >= http.StatusMultipleChoices {
		return reply, false
	}
	if len(data) > 0 {
		Must(s.t, json.Unmarshal(data, &reply))
	}
	return reply, true
}
