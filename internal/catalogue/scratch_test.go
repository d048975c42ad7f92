package catalogue_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"ocvet/internal/hosttest"
)

// scratch is a folder and a home to run one line in, with a server on loopback.
// The server is also the proxy, so that a request for any other host fails the test.
type scratch struct {
	t        *testing.T
	home     string
	server   *httptest.Server
	requests atomic.Int64
}

func newScratch(t *testing.T) *scratch {
	// The name of t.TempDir holds the test's, which some build tools cannot take.
	home, err := os.MkdirTemp("", "form")
	hosttest.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	s := &scratch{t: t, home: home}
	s.server = httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(s.server.Close)
	s.write("README", "A scratch project.\n")
	s.write("README.md", "A scratch project.\n")
	return s
}

func (s *scratch) serve(response http.ResponseWriter, request *http.Request) {
	if request.Host != s.server.Listener.Addr().String() {
		s.t.Errorf("the form tried to reach %s", request.Host)
		response.WriteHeader(http.StatusForbidden)
		return
	}
	s.requests.Add(1)
}

func (s *scratch) path(name string) string { return filepath.Join(s.home, "project", name) }

func (s *scratch) write(name, text string) {
	hosttest.Must(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	hosttest.Must(s.t, os.WriteFile(s.path(name), []byte(text), 0o755))
}

func (s *scratch) commit() { s.run("git init -q -b main && git add . && git commit -qm first") }

// run returns what a line prints. Its exit code says nothing, since many forms work by failing.
func (s *scratch) run(line string) string {
	ctx, cancel := context.WithTimeout(s.t.Context(), 3*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "bash", "-c", line)
	command.Dir = s.path(".")
	command.Env = s.environment()
	command.WaitDelay = time.Second
	output, _ := command.CombinedOutput()
	if ctx.Err() != nil {
		s.t.Fatalf("%s does not end", line)
	}
	return string(output)
}

// offline keeps programs from looking for updates and packages.
const offline = `GOPROXY=off GOTOOLCHAIN=local CARGO_NET_OFFLINE=true UV_OFFLINE=1 UV_PYTHON_DOWNLOADS=never
	PIP_NO_INDEX=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_BREAK_SYSTEM_PACKAGES=1 COREPACK_ENABLE_NETWORK=0
	npm_config_update_notifier=false npm_config_audit=false pnpm_config_update_notifier=false
	YARN_ENABLE_TELEMETRY=0 DENO_NO_UPDATE_CHECK=1 DO_NOT_TRACK=1 CHECKPOINT_DISABLE=1
	GH_NO_UPDATE_NOTIFIER=1 GH_TOKEN=none DOTNET_CLI_TELEMETRY_OPTOUT=1 MSBUILDDISABLENODEREUSE=1
	DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
	COMPOSER_DISABLE_NETWORK=1 COMPOSER_ALLOW_SUPERUSER=1 VIRTUALENV_NO_PERIODIC_UPDATE=1`

const gitIdentity = `GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.com
	GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.com GIT_CONFIG_NOSYSTEM=1`

func (s *scratch) environment() []string {
	environment := strings.Fields(offline + " " + gitIdentity + " " + "LANG=C.UTF-8 TERM=dumb no_proxy=127.0.0.1")
	environment = append(environment, "HOME="+s.home, "PATH="+os.Getenv("PATH"))
	for _, proxy := range []string{"http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"} {
		environment = append(environment, proxy+"="+s.server.URL)
	}
	return append(environment, toolchains()...)
}

// toolchains names what compilers keep in the real home: Go's cache, and Rust itself.
var toolchains = sync.OnceValue(func() []string {
	var environment []string
	for name, line := range map[string]string{"GOCACHE": "go env GOCACHE", "RUSTUP_HOME": "rustup show home"} {
		value, err := exec.Command("bash", "-c", line).Output()
		if err == nil {
			environment = append(environment, name+"="+strings.TrimSpace(string(value)))
		}
	}
	return environment
})

// skipUnlessInstalled skips a line whose program, or the module or tool that it starts, is missing.
func skipUnlessInstalled(t *testing.T, line string) {
	words := strings.Fields(line)
	check := `type "$1"`
	switch {
	case strings.HasPrefix(line, "./"):
		return
	case len(words) > 2 && strings.HasPrefix(line, "python") && words[1] == "-m":
		check = `"$1" -c "import $3"`
	case line == "uv run pytest":
		check = `type uv pytest`
	case line == "cargo clippy":
		check = `cargo clippy --version`
	}
	if exec.Command("bash", append([]string{"-c", check, "bash"}, words...)...).Run() != nil {
		t.Skip("not installed")
	}
}
