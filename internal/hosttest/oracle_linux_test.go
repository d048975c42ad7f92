package hosttest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// isolatedVariable holds the binary's path once the test runs in its own network.
const isolatedVariable = "OCVET_HOST_BINARY"

// install returns the binary of a release, from npm.
func install(t *testing.T, generation, version string) string {
	t.Helper()
	name := map[string]string{"v1": "opencode-linux-x64", "v2": "@opencode/cli-linux-x64"}[generation]
	cache, err := os.UserCacheDir()
	Must(t, err)
	prefix := filepath.Join(cache, "ocvet", "hosts", version)
	binary := filepath.Join(prefix, "node_modules", name, "bin", "opencode")
	if _, err := os.Stat(binary); err != nil {
		Must(t, os.MkdirAll(prefix, 0o755))
		if out, err := exec.Command("npm", "install", "--ignore-scripts", "--prefix", prefix, name+"@"+version).CombinedOutput(); err != nil {
			t.Fatalf("npm: %v\n%s", err, out)
		}
	}
	return binary
}

// runIsolated runs the calling test again in a network that has only loopback.
func runIsolated(t *testing.T, environment ...string) {
	t.Helper()
	command := exec.Command(os.Args[0], append(os.Args[1:], "-test.run=^"+t.Name()+"$")...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), environment...), os.Stdout, os.Stderr
	command.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if os.Geteuid() != 0 {
		command.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		command.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		command.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	Must(t, command.Run())
}

func raiseLoopback(t *testing.T) {
	t.Helper()
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	Must(t, err)
	request, err := unix.NewIfreq("lo")
	Must(t, err)
	request.SetUint16(unix.IFF_UP | unix.IFF_RUNNING)
	Must(t, unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request))
	Must(t, unix.Close(socket))
}

// server is a running OpenCode.
type server struct {
	t       *testing.T
	url     string
	logFile string
}

// serve starts OpenCode. It returns nil for a server that did not come up.
func serve(t *testing.T, binary string, m Machine) (*server, func()) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	Must(t, listener.Close())
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	Must(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	command := exec.CommandContext(ctx, binary, "serve", "--hostname", "127.0.0.1", "--port", port, "--print-logs")
	command.Dir, command.Stdout, command.Stderr = m.Cwd, log, log
	command.Env = append(m.Environ(), "PATH="+os.Getenv("PATH"), "OPENCODE_SERVER_PASSWORD=local")
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "FILEWATCHER", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"} {
		command.Env = append(command.Env, "OPENCODE_DISABLE_"+feature+"=1")
	}
	Must(t, command.Start())
	ended := make(chan error, 1)
	go func() { ended <- command.Wait(); close(ended) }()
	stop := func() { cancel(); <-ended; Must(t, log.Close()) }

	s := &server{t, "http://127.0.0.1:" + port, log.Name()}
	for !strings.Contains(s.log(), "listening on") {
		select {
		case <-ended:
			return nil, stop
		case <-time.After(30 * time.Millisecond):
		}
	}
	return s, stop
}

func (s *server) log() string {
	data, err := os.ReadFile(s.logFile)
	Must(s.t, err)
	return string(data)
}

// call gets a path or, given a body, posts to it. It reports false for an error status.
func call[T any](s *server, path string, body []byte) (T, bool) {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, bytes.NewReader(body))
	Must(s.t, err)
	request.SetBasicAuth("opencode", "local")
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: time.Minute}).Do(request)
	Must(s.t, err)
	data, err := io.ReadAll(response.Body)
	Must(s.t, err)
	Must(s.t, response.Body.Close())
	var reply T
	if response.StatusCode != http.StatusOK {
		return reply, false
	}
	Must(s.t, json.Unmarshal(data, &reply))
	return reply, true
}

// ask returns what the real OpenCode makes of a machine.
func ask(t *testing.T, binary string, c *Case, m Machine) Answer {
	t.Helper()
	s, stop := serve(t, binary, m)
	defer stop()
	answer := Answer{Version: *hostVersion, Agents: map[string][][3]string{}, Skills: map[string]Skill{}}
	switch {
	case s == nil:
		answer.Fatal = "it did not start"
	case c.Host == "v1":
		s.askV1(m, &answer)
	default:
		s.askV2(c, m, &answer)
	}
	return answer
}

func (s *server) askV1(m Machine, answer *Answer) {
	agents, ok := call[[]struct {
		Name       string
		Permission []struct{ Permission, Pattern, Action string }
	}](s, "/agent", nil)
	skills, skillsOK := call[[]struct{ Name, Location string }](s, "/skill", nil)
	if !ok || !skillsOK {
		answer.Fatal = "it refused to load"
		return
	}
	for _, agent := range agents {
		answer.Agents[agent.Name] = nil
		for _, r := range agent.Permission {
			answer.Agents[agent.Name] = append(answer.Agents[agent.Name], [3]string{r.Permission, m.Mark(r.Pattern), r.Action})
		}
	}
	for _, skill := range skills {
		answer.Skills[skill.Name] = Skill{Path: m.Mark(skill.Location)}
	}
}

type envelope[T any] struct{ Data T }

var diagnostic = regexp.MustCompile(`normalization diagnostic" source=(\S+) path=("[^"]*"|\S+) kind=\S+ action="([^"]*)"`)

func (s *server) askV2(c *Case, m Machine, answer *Answer) {
	// V2 loads in the background, so it is asked until it repeats itself.
	for previous := (Answer{}); len(answer.Agents) == 0 || !reflect.DeepEqual(previous, *answer); {
		time.Sleep(400 * time.Millisecond)
		previous, answer.Agents, answer.Skills = *answer, map[string][][3]string{}, map[string]Skill{}
		agents, _ := call[envelope[[]struct {
			ID          string
			Permissions []struct{ Action, Resource, Effect string }
		}]](s, "/api/agent", nil)
		for _, agent := range agents.Data {
			for _, r := range agent.Permissions {
				answer.Agents[agent.ID] = append(answer.Agents[agent.ID], [3]string{r.Action, m.Mark(r.Resource), r.Effect})
			}
		}
		skills, _ := call[envelope[[]struct {
			ID string
			Skill
		}]](s, "/api/skill", nil)
		for _, skill := range skills.Data {
			answer.Skills[skill.ID] = Skill{skill.Name, m.Mark(skill.Path), skill.Autoinvoke}
		}
	}
	session, _ := call[envelope[struct{ ID string }]](s, "/api/session", []byte("{}"))
	for _, probe := range c.Probes {
		body := fmt.Sprintf(`{"agent": %s, "action": %s, "resources": [%s]}`, quote(probe[0]), quote(probe[1]), quote(m.Fill(probe[2])))
		decision, _ := call[envelope[struct{ Effect string }]](s, "/api/session/"+session.Data.ID+"/permission", []byte(body))
		answer.Decisions = append(answer.Decisions, decision.Data.Effect)
	}
	for _, match := range diagnostic.FindAllStringSubmatch(m.Mark(s.log()), -1) {
		if line := [3]string{match[1], strings.Trim(match[2], `"`), match[3]}; !slices.Contains(answer.Logged, line) {
			answer.Logged = append(answer.Logged, line)
		}
	}
}
