package hosttest

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"ocvet/internal/policy"
)

const askingConfig = `{"permission": {"edit": "ask", "bash": {"*": "ask", "git reset --hard*": "ask", "rm *": "deny"}}}`

func historyMachine(t *testing.T, h realHost) Machine {
	c := &Case{Host: h.Name, Git: []string{"project", "other"}, Files: map[string]string{
		".config/opencode/opencode.json": askingConfig,
		"project/.env":                   "TOKEN=canary\n",
		"project/a.txt":                  "one\n",
		"other/.env":                     "TOKEN=canary\n",
	}}
	return c.LayOut(t)
}

// ocvetSays runs a command in the live view and reads its JSON, whatever its exit code.
func ocvetSays[T any](t *testing.T, h realHost, m Machine, arguments ...string) T {
	t.Helper()
	output, _ := ocvetCommand(m, append(arguments, "--host", h.Name, "--format", "json")...).Output()
	var answer T
	Must(t, json.Unmarshal(output, &answer))
	return answer
}

// agreeOn checks that the host and explain both give a request the wanted effect.
func agreeOn(t *testing.T, s *stage, want policy.Effect, action, resource string) {
	t.Helper()
	action = s.host.Action(action)
	explained := ocvetSays[struct{ Effect policy.Effect }](t, s.host, s.machine, "explain", action, resource)
	played := s.effect("build", s.host.call(action, resource))
	if played != want || explained.Effect != want {
		t.Errorf("%s %q: the host says %s and ocvet %s, want %s", action, resource, played, explained.Effect, want)
	}
}

func TestRealHostApprovals(t *testing.T) {
	withHost(t, func(h realHost) {
		m := historyMachine(t, h)
		s := h.stage(t, m)
		s.play(Play{Agent: "build", Call: h.call("read", ".env"), Answer: "always"})
		s.play(Play{Agent: "build", Call: h.call("shell", "git reset"), Answer: "always"})
		s.stop()

		s = h.stage(t, m)
		approved := policy.Ask
		if h.SavesApprovals {
			approved = policy.Allow
		}
		agreeOn(t, s, approved, "read", ".env")
		agreeOn(t, s, approved, "shell", "git reset --hard")
		agreeOn(t, s, policy.Ask, "shell", "ls")
		agreeOn(t, s, policy.Deny, "shell", "rm a.txt")

		removeApprovalsAsAdvised(t, s)
		agreeOn(t, s, policy.Ask, "read", ".env")
		agreeOn(t, s, policy.Ask, "shell", "git reset --hard")
	})
}

func removeApprovalsAsAdvised(t *testing.T, s *stage) {
	type report struct {
		Findings []struct{ Rule, Message string }
	}
	for _, f := range ocvetSays[report](t, s.host, s.machine, "check", "--live").Findings {
		if f.Rule != "saved-approval" {
			continue
		}
		_, request, found := strings.Cut(f.Message, "opencode api ")
		if !found {
			t.Fatalf("there is no command in: %s", f.Message)
		}
		command := exec.Command(s.host.binary, strings.Fields("api "+request+" --server "+s.url)...)
		command.Env = append(hostEnvironment(s.machine), "OPENCODE_PASSWORD="+password)
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("%s: %v: %s", f.Message, err, output)
		}
	}
}

// TestRealHostProjects checks which other repositories an approval reaches.
func TestRealHostProjects(t *testing.T) {
	const commit = "git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m "
	tests := []struct {
		name, project, other string
		want                 policy.Effect
	}{
		{name: "no commits", project: "true", other: "true", want: policy.Allow},
		{name: "other commits", project: commit + "a", other: commit + "b", want: policy.Ask},
		{name: "one first commit", project: commit + "a", other: "git pull -q ../project", want: policy.Allow},
		{
			name:    "one remote",
			project: commit + "a; git remote add origin git@example.com:team/app.git",
			other:   commit + "b; git remote add origin https://EXAMPLE.com/team/app",
			want:    policy.Allow,
		},
	}
	withHost(t, func(h realHost) {
		if !h.SavesApprovals {
			t.Skip("it saves no approvals")
		}
		for _, test := range tests {
			t.Run(test.name, func(t *testing.T) {
				m := historyMachine(t, h)
				prepare := exec.Command("sh", "-ec", test.project+"; cd ../other; "+test.other)
				prepare.Dir = m.Cwd
				Must(t, prepare.Run())
				s := h.stage(t, m)
				s.play(Play{Agent: "build", Call: h.call("read", ".env"), Answer: "always"})
				s.stop()
				m.Cwd = m.Path("other")
				agreeOn(t, h.stage(t, m), test.want, "read", ".env")
			})
		}
	})
}

func TestRealHostSuggestions(t *testing.T) {
	withHost(t, func(h realHost) {
		m := historyMachine(t, h)
		s := h.stage(t, m)
		harmless := []string{"git status", "git status --short", "git diff", "git diff --stat"}
		for _, line := range append(harmless, "cat a.txt", "cat -n a.txt") {
			s.play(Play{Agent: "build", Call: h.call("shell", line)})
		}
		for range 2 {
			s.play(Play{Agent: "build", Call: h.call("shell", "ls"), Answer: "reject"})
		}
		// OpenCode is still running, and has the database open.
		result := ocvetSays[struct{ Prompts, Saved int }](t, h, m, "suggest", "--apply")
		if result.Prompts != 8 || result.Saved != len(harmless) {
			t.Errorf("got %+v", result)
		}
		s.stop()

		s = h.stage(t, m)
		for _, line := range harmless {
			agreeOn(t, s, policy.Allow, "shell", line)
		}
		for _, line := range []string{"ls", "cat .env", "git diff /dev/null .env", "git diff --output=b", "git status > b"} {
			agreeOn(t, s, policy.Ask, "shell", line)
		}
	})
}
