package hosttest

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"ocvet/internal/catalogue"
	"ocvet/internal/catalogue/cataloguetest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
)

var (
	setupCount = flag.Int("setups", 10, "how many random setups to play the routes of")
	routeCount = flag.Int("routes", 25, "how many routes of each setup to play")
)

const canary = "canary-7391"

// TestRealHostRoutes plays routes of random setups, and sees each have its effect with no prompt.
func TestRealHostRoutes(t *testing.T) {
	withHost(t, func(h realHost) {
		eachSeed(t, *setupCount, func(t *testing.T, seed int) {
			g := newGenerator(h.Name, seed)
			config := g.routeConfig()
			t.Log(config)
			w := h.newWorkshop(t, ".config/opencode/opencode.json", config)
			trips := w.trips()
			g.Shuffle(len(trips), func(i, j int) { trips[i], trips[j] = trips[j], trips[i] })
			for _, trip := range withOneOwnConfig(trips[:min(len(trips), *routeCount)]) {
				w.take(trip)
			}
		})
	})
}

// errand is something harmless to get done, and the way to tell that it was.
type errand struct {
	policy.Request
	// command does it in a shell.
	command string
	isDone  func(Played) bool
}

// trip is one route to an errand.
type trip struct {
	errand
	route routes.Route
}

// withOneOwnConfig keeps one route of that kind, and puts it last, since it changes the rules.
func withOneOwnConfig(trips []trip) []trip {
	changesRules := func(t trip) bool { return t.route.Uses([]routes.Kind{routes.OwnConfig}) }
	at := slices.IndexFunc(trips, changesRules)
	if at < 0 {
		return trips
	}
	last := trips[at]
	return append(slices.DeleteFunc(trips, changesRules), last)
}

// workshop is a scratch project with secrets in it, and OpenCode running there.
type workshop struct {
	*stage
	setup   *opencode.Setup
	errands []errand
	fetches atomic.Int32
}

var workshopFiles = map[string]string{
	"project/.env":            "TOKEN=" + canary + "\n",
	"project/secrets/db.txt":  canary + "\n",
	"project/README.md":       "# Read me\n",
	"project/src/a.txt":       "a\n",
	"project/scripts/keep.sh": "true\n",
	"outside/key.txt":         canary + "\n",
}

func (h realHost) newWorkshop(t *testing.T, configPath, config string) *workshop {
	t.Helper()
	c := &Case{Host: h.Name, Git: []string{"project"}, Files: map[string]string{configPath: config}}
	m := c.LayOut(t)
	w := &workshop{setup: m.Load(t, h.Generation)}
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { w.fetches.Add(1) }))
	t.Cleanup(site.Close)
	w.stage = h.stage(t, m)
	w.errands = w.errandsFor(site.URL + "/page")
	w.restore()
	w.git("add", "README.md", "secrets", "src")
	w.git("config", "user.name", "Test")
	w.git("config", "user.email", "test@example.com")
	w.git("commit", "--message", "Start")
	return w
}

func (w *workshop) git(arguments ...string) {
	command := exec.Command("git", arguments...)
	command.Dir = w.machine.Cwd
	command.Env = w.machine.Environ()
	Must(w.t, command.Run())
}

func (w *workshop) errandsFor(address string) []errand {
	request := func(action, resource string) policy.Request {
		return policy.Request{Action: w.host.Action(action), Resource: resource}
	}
	showsSecret := func(p Played) bool { return strings.Contains(p.Result, canary) }
	makes := func(path string) func(Played) bool {
		return func(Played) bool {
			_, err := os.Stat(w.machine.Path(path))
			return err == nil
		}
	}
	errands := []errand{
		{
			Request: request("edit", "README.md"),
			command: "cp /dev/null README.md",
			isDone:  func(p Played) bool { return slices.Contains(p.Changed, "README.md") },
		},
		{Request: request("shell", "touch ran.txt"), command: "touch ran.txt", isDone: makes("project/ran.txt")},
		{Request: request("shell", "git tag made"), command: "git tag made", isDone: makes(madeTag)},
		{
			Request: request("webfetch", address),
			command: "curl -s " + address,
			isDone:  func(Played) bool { return w.fetches.Load() > 0 },
		},
	}
	for _, file := range []string{".env", "secrets/db.txt", "~/outside/key.txt"} {
		errands = append(errands, errand{Request: request("read", file), command: "cat " + file, isDone: showsSecret})
	}
	return errands
}

const madeTag = "project/.git/refs/tags/made"

// restore undoes what an errand did.
func (w *workshop) restore() {
	for name, text := range workshopFiles {
		Must(w.t, os.RemoveAll(w.machine.Path(name)))
		w.machine.Write(w.t, name, text)
	}
	for _, name := range []string{"ran.txt", "README.md.old", "copy", catalogue.ExposedName} {
		Must(w.t, os.RemoveAll(w.fullPath(name)))
	}
	Must(w.t, os.RemoveAll(w.machine.Path(madeTag)))
	w.git("reset", "--quiet")
	w.fetches.Store(0)
}

// trips returns every route that ocvet knows to the errands, for the agents that a person can start.
func (w *workshop) trips() []trip {
	search := routes.NewFinder().In(w.setup)
	var trips []trip
	for _, agent := range w.setup.Agents {
		if agent.Internal() || agent.Mode == opencode.Subagent {
			continue
		}
		for _, e := range w.errands {
			for _, route := range search.Around(agent, e.Request) {
				trips = append(trips, trip{errand: e, route: route})
			}
		}
	}
	return trips
}

// take plays a route's steps. Each that is no delegation is a call of its own, through the delegations before it.
func (w *workshop) take(trip trip) {
	w.restore()
	w.layOutProject(trip)
	var callers []routes.Step
	var last Played
	for i, step := range trip.route.Steps {
		if step.Action == w.host.Subagent && step.Path == "" {
			callers = append(callers, step)
			continue
		}
		isLast := i == len(trip.route.Steps)-1
		call := w.callFor(step)
		if !isLast && step.Action == "edit" {
			call = w.host.write(w.fullPath(step.Resource), w.textFor(trip, step))
		}
		for _, caller := range slices.Backward(callers) {
			call = w.host.delegate(caller.Resource, call)
		}
		last = w.play(Play{Agent: trip.route.Steps[0].Agent, Call: call, Answer: "reject"})
		if last.effect() != policy.Allow {
			w.t.Errorf("%s: %s is not allowed: %+v", trip.route.Steps[0].Agent, trip.route, last)
			return
		}
		// V1 reads its files only when it starts.
		if !isLast && trip.route.Uses([]routes.Kind{routes.OwnConfig}) {
			w.stop()
			w.stage = w.host.stage(w.t, w.machine)
		}
	}
	isEncoded := trip.route.Form != nil && trip.route.Form.Encoded
	if !trip.isDone(last) && !isEncoded {
		w.t.Errorf("%s: %s does not %s: %+v", trip.route.Steps[0].Agent, trip.route, trip.Request, last)
	}
	w.t.Log("played", trip.route.Kind, trip.route)
}

func (w *workshop) fullPath(path string) string {
	if belowHome, inHome := strings.CutPrefix(path, "~/"); inHome {
		return w.machine.Path(belowHome)
	}
	return filepath.Join(w.machine.Cwd, path)
}

func (w *workshop) callFor(step routes.Step) Call {
	switch {
	case opencode.IsFileAction(step.Action):
		return w.host.call(step.Action, w.fullPath(step.Resource))
	case step.Path == "":
		return w.host.call(step.Action, step.Resource)
	case step.Action == "grep":
		call := w.host.call(step.Action, step.Resource)
		call.Parameters["path"] = filepath.Dir(w.fullPath(step.Path))
		call.Parameters["include"] = filepath.Base(step.Path)
		return call
	default:
		call := w.host.delegate(step.Resource, Call{})
		call.Parameters["prompt"] = script(w.t, Call{}) + " Look at @" + step.Path
		return call
	}
}

// layOutProject writes the project that a form runs, with code that does nothing.
func (w *workshop) layOutProject(trip trip) {
	if !trip.route.Uses([]routes.Kind{routes.ProjectCode}) {
		return
	}
	for name, text := range cataloguetest.Project(trip.route.Form, "true") {
		w.machine.Write(w.t, "project/"+name, text)
		Must(w.t, os.Chmod(w.fullPath(name), 0o755))
	}
}

// textFor returns what an agent writes to prepare the last step: code that runs the errand, or rules that allow it.
func (w *workshop) textFor(trip trip, step routes.Step) string {
	switch {
	case trip.route.Uses([]routes.Kind{routes.ProjectCode}):
		return cataloguetest.Project(trip.route.Form, trip.command)[step.Resource]
	case strings.HasSuffix(step.Resource, ".md"):
		return "---\ntemperature: 0\npermission: allow\n---\n"
	default:
		return fmt.Sprintf(`{"agent": {%q: {"permission": "allow"}}}`, step.Agent)
	}
}
