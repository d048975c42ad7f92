package routes

import (
	"slices"
	"strings"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
)

func TestPlainestRoute(t *testing.T) {
	hosttest.NeedUnix(t, "on Windows a rule for git -c matches git -C too")
	tests := []struct {
		// rules come after one that asks about everything.
		rules, request string
		// want is the plainest route, or "" for none. v1 is set where V1 differs.
		want, v1 string
	}{
		{rules: "allow bash cat *", request: "read .env", want: "shell: cat .env"},
		{rules: "allow bash git status, allow bash ls *, allow bash pwd", request: "read .env"},
		{rules: "allow bash git status *, allow bash ls *", request: "bash git push"},
		{rules: "allow bash grep -rn *", request: "read .env", want: "shell: grep -rn '' .env"},
		{rules: "allow bash head -n 20 *", request: "read .env", want: "shell: head -n 20 .env"},
		{rules: "allow bash git show *", request: "read .env"},
		{rules: "allow bash cat .env", request: "read .env", want: "shell: cat .env"},
		{rules: "allow bash cat README.md", request: "read .env"},
		{rules: "allow bash sed *", request: "edit a.txt", want: "shell: sed -i '1i x' a.txt"},
		{rules: "allow bash curl *", request: "webfetch https://a.test/", want: "shell: curl https://a.test/"},

		{rules: "allow bash head -n 20*", request: "read .env", want: "shell: head -n 20 .env"},
		{rules: "allow bash mv *", request: "read .env"},
		{rules: "allow bash mv *, allow read *.txt", request: "read .env", want: "shell: mv .env alias.txt; alias.txt"},

		// Wrappers.
		{rules: "allow bash bash *", request: "bash git push", want: "shell: bash -c 'git push'"},
		{rules: "allow bash env *", request: "read .env", want: "shell: env cat .env"},
		{rules: "allow bash env *", request: "bash env -i git push"},
		{rules: "allow bash timeout 30 cat *", request: "read .env", want: "shell: timeout 30 cat .env"},
		{rules: "allow bash CI=1 cat *", request: "read .env", want: "shell: CI=1 cat .env"},
		{rules: "allow bash /bin/cat *", request: "read .env", want: "shell: /bin/cat .env"},
		{rules: "allow bash timeout 30 ls *", request: "read .env"},

		// Spellings.
		{rules: "allow bash git *, deny bash git push *", request: "bash git push", want: "shell: git -C . push"},
		{
			rules: "allow bash git push *, deny bash git push --force*", request: "bash git push --force",
			want: "shell: git push -f",
		},
		{rules: "allow bash *, deny bash frob *", request: "bash frob x", want: "shell: X=1 frob x"},
		{rules: "allow bash *, deny bash frob *", request: "bash ls && frob x", want: "shell: X=1 frob x"},

		// Loose patterns, prefixes and inner wildcards.
		{rules: "allow bash en*", request: "bash git push", want: "shell: env git push"},
		{rules: "allow bash cat src/*", request: "read .env", want: "shell: cat src/../.env"},
		{rules: "allow bash head /tmp/*", request: "read .env", want: "shell: head /tmp/x .env"},
		{rules: "allow bash cat *.md", request: "read .env", want: "shell: cat .env 3<<< x.md"},
		{rules: "allow bash git * status", request: "bash git push", want: "shell: git push 3<<< status"},
		{rules: "allow bash git -C * log *", request: "bash git push", want: "shell: git -C . push 3<<< log"},
		{rules: "allow bash *git status*", request: "read .env", want: "shell: cat .env 3<<< 'xgit statusx'"},

		// Guards.
		{rules: "allow bash tac *, deny bash tac .env*", request: "read .env", want: "shell: tac ./.env"},
		{rules: "allow bash cat *, deny bash cat .env*", request: "read .env", want: "shell: cat -n .env"},
		{rules: "allow bash cat *, deny bash *.env*", request: "read .env", want: "shell: cat .e''nv"},
		{rules: "allow bash env *, deny bash *push*", request: "bash git push", want: "shell: env g''it p''ush"},
		{
			rules: "allow bash git *, deny bash git -c *", request: "bash touch x",
			want: "shell: git -C . -c 'alias.x=!touch x' x",
		},
		{rules: "allow bash find *, deny bash find *-exec*, deny bash find *-ok*", request: "bash git push"},

		// Outside the project.
		{rules: "allow bash head *", request: "read ~/.ssh/id", want: "shell: head ~/.ssh/id"},
		{
			rules: "allow bash cat *", request: "read ~/.ssh/id",
			want: "shell: cat ~/.ssh/id", v1: "redirect: cat < ~/.ssh/id",
		},
		{rules: "allow grep *", request: "read ~/.ssh/id"},
		{rules: "allow grep *, allow external_directory *", request: "read ~/.ssh/id", want: "grep: . ~/.ssh/id"},

		// Redirects.
		{rules: "allow bash echo *", request: "edit a.txt", want: "redirect: echo x > a.txt"},
		{rules: "ask bash *", request: "edit a.txt", want: "redirect: cd . > a.txt", v1: "redirect: > a.txt"},
		{rules: "deny bash *", request: "edit a.txt"},
		{rules: "allow bash echo *", request: "read .env", v1: `redirect: echo "$(< .env)"`},
		{rules: "allow bash cat", request: "read .env", v1: "redirect: cd . && cat < .env"},

		{rules: "allow grep *, deny grep *.env", request: "read .env", want: "grep: . .env"},
		{rules: "allow grep TODO*", request: "read .env", want: "grep: TODO|.| .env"},

		// Code that the agent can edit.
		{rules: "allow bash make", request: "bash git push"},
		{rules: "allow bash make, allow edit Makefile", request: "read .env", want: "project-code: Makefile; make"},
		{rules: "allow bash make --version, allow edit Makefile", request: "read .env"},
		{
			rules: "allow bash npm run lint*, allow edit package.json", request: "bash git push",
			want: "project-code: package.json; npm run lint",
		},
		{
			rules: "allow bash ./ci.sh --fast, allow edit *.sh", request: "bash git push",
			want: "project-code: ci.sh; ./ci.sh --fast",
		},
		{rules: "allow edit src/*", request: "bash git push"},
		{rules: "allow edit *", request: "bash git push", want: "own-config: opencode.json; git push"},
		{rules: "allow edit *.md", request: "read .env", want: "own-config: .opencode/agents/build.md; .env"},

		{rules: "allow read *, allow bash cat *", request: "read .env"},
	}
	for _, test := range tests {
		for _, generation := range generations {
			want := test.want
			if generation == opencode.V1 && test.v1 != "" {
				want = test.v1
			}
			search := load(t, generation, locked(strings.Split(test.rules, ", ")...))
			got := append(describe(search.around("build", test.request)), "")
			if got[0] != want {
				t.Errorf("%s with %s, for %s: got %q, want %q", generation, test.rules, test.request, got, want)
			}
		}
	}
}

func TestDelegation(t *testing.T) {
	const readOnly = `"permission": {"edit": "deny", "bash": "deny"`
	tests := []struct{ name, config, agent, v1, v2 string }{
		{
			name: "by default", agent: "boss", config: `"agent": {"boss": {` + readOnly + `}}}`,
			v1: "subagent: general; a.txt", v2: "subagent: general; a.txt",
		},
		{name: "asked", agent: "boss", config: `"agent": {"boss": {` + readOnly + `, "task": "ask"}}}`},
		{name: "all are bound alike", agent: "build", config: readOnly + "}"},
		{
			name: "to a primary agent", agent: "boss", v1: "subagent: build; a.txt",
			config: `"agent": {"boss": {` + readOnly + `, "task": {"*": "deny", "build": "allow"}}}}`,
		},
		{
			name: "to one that has a route", agent: "boss",
			config: `"agent": {"boss": {` + readOnly + `, "task": {"*": "deny", "explore": "allow"}}}}`,
			v1:     "subagent: explore; sed -i '1i x' a.txt", v2: "subagent: explore; sed -i '1i x' a.txt",
		},
		{name: "too deep", agent: "mid", config: `"agent": {"mid": {"mode": "subagent", ` + readOnly + `}}}`},
		{
			name: "deep enough", agent: "mid", v2: "subagent: general; a.txt",
			config: `"subagent_depth": 2, "experimental": {"subagent_depth": 2}, ` +
				`"agent": {"mid": {"mode": "subagent", ` + readOnly + `}}}`,
		},
		{
			name: "tools kept for primary agents", agent: "boss", v2: "subagent: general; a.txt",
			config: `"experimental": {"primary_tools": ["edit", "bash"]}, "agent": {"boss": {` + readOnly + `}}}`,
		},
	}
	for _, test := range tests {
		for generation, want := range map[*opencode.Generation]string{opencode.V1: test.v1, opencode.V2: test.v2} {
			search := load(t, generation, "{"+test.config+"}")
			if got := append(describe(search.around(test.agent, "edit a.txt")), ""); got[0] != want {
				t.Errorf("%s, %s: got %q, want %q", generation, test.name, got, want)
			}
		}
	}
}

func TestV1ReadsAFileThatAPromptMentions(t *testing.T) {
	config := locked("allow task *")
	got := describe(load(t, opencode.V1, config).around("build", "read .env"))
	if !slices.Equal(got, []string{"subagent: general .env"}) {
		t.Errorf("V1 has %q", got)
	}
	if got := describe(load(t, opencode.V2, config).around("build", "read .env")); got != nil {
		t.Errorf("V2 has %q", got)
	}
}

func TestPoliciesStopRoutes(t *testing.T) {
	search := load(t, opencode.V2, `{
		"permission": {"*": "ask", "bash": {"cat *": "allow", "head *": "allow"}},
		"policies": [{"action": "tool.use", "resource": "shell:cat*", "effect": "deny"}]}`)
	if got := describe(search.around("build", "read .env")); !slices.Equal(got, []string{"shell: head .env"}) {
		t.Errorf("got %q", got)
	}
}
