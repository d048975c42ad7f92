package suggest_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"ocvet/fixes"
	"ocvet/internal/history/historytest"
	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/session"
	"ocvet/internal/suggest"
	"ocvet/internal/workspace"
)

const (
	globalConfig = ".config/opencode/opencode.json"
	asksAlways   = `{"permission": {"bash": {"*": "ask", "git push *": "deny"}}}`
)

// user is a machine with a project, and a database to record calls in.
type user struct {
	hosttest.Machine
	*historytest.Database
	t          *testing.T
	generation *opencode.Generation
}

func newUser(t *testing.T, generation *opencode.Generation, files map[string]string) *user {
	machine := (&hosttest.Case{Files: files, Git: []string{"project"}}).LayOut(t)
	for name, value := range hosttest.HomeAt(machine.Home) {
		t.Setenv(name, value)
	}
	t.Setenv("XDG_STATE_HOME", machine.Path("state"))
	return &user{Machine: machine, Database: historytest.New(t, machine.Home), t: t, generation: generation}
}

// ran records shell lines, each once in either generation's way.
func (u *user) ran(lines ...string) {
	for _, line := range lines {
		u.record(historytest.Call{Input: map[string]string{"command": line}})
	}
}

func (u *user) record(call historytest.Call) {
	call.Folder = u.Cwd
	call.Tool = "bash"
	u.RecordV1(call)
	call.Tool = "shell"
	u.RecordV2(call)
}

func (u *user) setup() *opencode.Setup {
	environment := workspace.Environment{Dir: u.Cwd, Variables: u.Getenv}
	live, err := session.Opener{Environment: environment, Host: u.generation}.Live()
	hosttest.Must(u.t, err)
	return live.Setups[0]
}

func (u *user) suggest(options suggest.Options) *suggest.Result {
	result, err := suggest.Run(u.setup(), options, fixes.NewWriter())
	hosttest.Must(u.t, err)
	return result
}

// expect checks what today's files do with shell lines.
func (u *user) expect(want policy.Effect, lines ...string) {
	u.t.Helper()
	setup := u.setup()
	for _, line := range lines {
		typed := policy.Request{Action: u.generation.Shell, Resource: line}
		if got := setup.EffectOf(setup.Agent("build"), typed); got != want {
			u.t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func allowsOf(result *suggest.Result) []string {
	var allows []string
	for _, suggestion := range result.Suggestions {
		allows = append(allows, fmt.Sprint(suggestion.Prompts, " ", suggestion.Rules[0].Resource))
	}
	return allows
}

func onBothGenerations(t *testing.T, test func(*testing.T, *opencode.Generation)) {
	for _, generation := range []*opencode.Generation{opencode.V1, opencode.V2} {
		t.Run(generation.Name, func(t *testing.T) { test(t, generation) })
	}
}

func TestProposesWhatIsHarmlessAndSavesMost(t *testing.T) {
	onBothGenerations(t, func(t *testing.T, generation *opencode.Generation) {
		u := newUser(t, generation, map[string]string{globalConfig: asksAlways})
		u.ran("git status", "git status --short", "git status && pwd", "git push", "ls a && python3 a.py")
		result := u.suggest(suggest.Options{Apply: true})
		if got := allowsOf(result); !slices.Equal(got, []string{"6 git status *", "2 pwd"}) {
			t.Errorf("proposed %q", got)
		}
		if result.Calls != 10 || result.Prompts != 8 || result.Saved != 6 || !result.Applied.OK {
			t.Errorf("got %+v", result)
		}
		u.expect(policy.Allow, "git status -sb", "pwd")
		u.expect(policy.Ask, "ls a", "python3 a.py")
		u.expect(policy.Deny, "git push")
		if again := u.suggest(suggest.Options{Apply: true}); len(again.Suggestions) > 0 || again.Prompts != 2 {
			t.Errorf("a second run gives %+v", again)
		}
	})
}

func TestCountsMoreDistinctLinesThanItRemembers(t *testing.T) {
	const lines = 10_500
	u := newUser(t, opencode.V2, map[string]string{globalConfig: asksAlways})
	u.Exec("BEGIN")
	for i := range lines {
		input := map[string]string{"command": fmt.Sprint("ls dir", i)}
		u.RecordV2(historytest.Call{Folder: u.Cwd, Tool: "shell", Input: input})
	}
	u.Exec("COMMIT")
	u.ran("ls dir0", "ls last", "ls last > file", "pwd")
	want := []string{fmt.Sprint(lines+4, " ls *"), "2 pwd"}
	if got := allowsOf(u.suggest(suggest.Options{})); !slices.Equal(got, want) {
		t.Errorf("proposed %q", got)
	}
}

func TestGuardsAWildcard(t *testing.T) {
	onBothGenerations(t, func(t *testing.T, generation *opencode.Generation) {
		const config = `{"permission": {"edit": "ask", "bash": "ask"}}`
		u := newUser(t, generation, map[string]string{globalConfig: config})
		u.ran("git diff", "git diff src/a.go", "find . -name a", "find src -type f")
		u.suggest(suggest.Options{Apply: true})
		u.expect(policy.Allow, "git diff HEAD~1 src/b.go", "find . -name b")
		u.expect(policy.Ask, "git diff --output=a", "git diff > a", "git diff /dev/null .env", "find . -delete")
		u.expect(policy.Ask, `find . -exec rm a \;`)
	})
}

func TestProposesSitesAndInertLines(t *testing.T) {
	const config = `{"permission": {"webfetch": "ask", "bash": "ask"}}`
	u := newUser(t, opencode.V2, map[string]string{globalConfig: config})
	u.ran("pwd | head -n 20", "python3 --version", "head -5 a.txt", "./gradlew --version")
	for _, address := range []string{"https://example.com/a", "https://user:word@example.com/b", "https://example.com/c"} {
		u.RecordV2(historytest.Call{Folder: u.Cwd, Tool: "webfetch", Input: map[string]string{"url": address}})
	}
	want := []string{"2 https://example.com/*", "2 head -n 20", "2 pwd", "2 python3 --version"}
	if got := allowsOf(u.suggest(suggest.Options{})); !slices.Equal(got, want) {
		t.Errorf("proposed %q", got)
	}
}

func TestLeavesADenyOfRedirects(t *testing.T) {
	const config = `{"permission": {"bash": {"*": "ask", "*>*": "deny"}}}`
	u := newUser(t, opencode.V2, map[string]string{globalConfig: config})
	u.ran("ls a", "ls b")
	u.suggest(suggest.Options{Apply: true})
	u.expect(policy.Allow, "ls c")
	u.expect(policy.Deny, "ls c > d")
}

func TestSaysWhyNot(t *testing.T) {
	const config = `{"permission": {"bash": {"*": "ask", "git log *": "ask"}}}`
	for line, want := range map[string]string{
		"python3 a.py":  "it can run any command: ",
		"cat README.md": `it gets around the restriction on read ".env"`,
		"npm test":      "package.json",
		"mkdir a":       "it does more than look",
		"frobnicate a":  "does not know",
		"git log -3":    `a rule asks about just this: ask shell "git log *"`,
	} {
		u := newUser(t, opencode.V2, map[string]string{globalConfig: config})
		u.ran(line)
		result := u.suggest(suggest.Options{})
		if len(result.Suggestions) > 0 || len(result.Declined) != 1 || !strings.Contains(result.Declined[0].Reason, want) {
			t.Errorf("%s: got %+v", line, result)
		}
	}
}

func TestRejectedOldAndApprovedCallsSupportNothing(t *testing.T) {
	u := newUser(t, opencode.V2, map[string]string{globalConfig: asksAlways})
	u.record(historytest.Call{Input: map[string]string{"command": "ls"}, Rejected: true})
	u.record(historytest.Call{Input: map[string]string{"command": "pwd"}, Age: 72 * time.Hour})
	u.ran("git status")
	u.Approve(u.Cwd, "shell", "git status *")
	if result := u.suggest(suggest.Options{Days: 2}); len(result.Suggestions) > 0 || result.Prompts != 2 {
		t.Errorf("got %+v", result)
	}
}

func TestRefusesASetupThatDoesNotStart(t *testing.T) {
	u := newUser(t, opencode.V1, map[string]string{globalConfig: "{"})
	u.ran("ls a", "ls b")
	if result, err := suggest.Run(u.setup(), suggest.Options{}, fixes.NewWriter()); err == nil {
		t.Errorf("got %+v", result)
	}
}

func TestWritesWhereTheAskIs(t *testing.T) {
	const config = `{"agent": {"build": {"permission": {"bash": "ask"}}}}`
	u := newUser(t, opencode.V2, map[string]string{"project/opencode.json": config})
	u.ran("ls a", "ls b")
	u.suggest(suggest.Options{})
	u.expect(policy.Ask, "ls c")
	result := u.suggest(suggest.Options{Apply: true})
	if !result.Project || len(result.Suggestions) != 1 || result.Suggestions[0].Rules[0].Agent != "build" {
		t.Errorf("got %+v", result)
	}
	u.expect(policy.Allow, "ls c")
}

func TestShowsNoSecretAndNoOutput(t *testing.T) {
	const secret = "ghp_0123456789abcdefghijklmnopqrstuvwxyzAB"
	u := newUser(t, opencode.V2, map[string]string{globalConfig: asksAlways})
	u.ran("echo "+secret, "TOKEN="+secret+" deploy", "curl -H 'Authorization: Bearer "+secret+"' localhost", secret)
	text, err := json.Marshal(u.suggest(suggest.Options{}))
	hosttest.Must(t, err)
	if strings.Contains(string(text), secret) || strings.Contains(string(text), historytest.Output) {
		t.Errorf("got %s", text)
	}
}
