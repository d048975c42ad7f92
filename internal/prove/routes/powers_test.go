package routes

import (
	"slices"
	"strings"
	"testing"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

func powersOf(abilities []Ability) string {
	var powers []string
	for _, ability := range abilities {
		powers = append(powers, string(ability.Power)+"/"+string(ability.Route.Kind))
	}
	return strings.Join(powers, " ")
}

func lastWritten(agent *opencode.Agent) *opencode.Rule {
	for _, rule := range slices.Backward(agent.Rules) {
		if rule.Plain() {
			return rule
		}
	}
	return nil
}

func TestPowers(t *testing.T) {
	tests := map[string]string{
		"{}": "read-secrets/shell write-files/direct run-any-command/direct reach-network/direct change-own-rules/direct",

		locked("deny bash *"):                             "",
		locked("deny bash *", "allow grep *"):             "read-secrets/grep",
		locked("deny bash *", "allow edit docs/*"):        "write-files/direct",
		locked("deny bash *", "allow bash touch ran.txt"): "write-files/redirect change-own-rules/redirect",
	}
	for config, want := range tests {
		search := load(t, opencode.V2, config)
		if got := powersOf(search.Powers(search.setup.Agent("build"))); got != want {
			t.Errorf("%s: got %q, want %q", config, got, want)
		}
	}
}

func TestOpens(t *testing.T) {
	const everything = "read-secrets/K write-files/K run-any-command/K reach-network/K change-own-rules/K"
	tests := map[string]string{
		"allow bash git status": "",
		"allow bash ls *":       "",
		"allow bash pwd":        "",
		"allow bash head *":     "read-secrets/shell",
		"allow bash find *":     strings.ReplaceAll(everything, "K", "shell"),
		"allow bash make":       strings.ReplaceAll(everything, "K", "project-code"),
		"allow grep *":          "read-secrets/grep",
	}
	for rule, want := range tests {
		search := load(t, opencode.V2, locked("allow edit Makefile", rule))
		build := search.setup.Agent("build")
		if got := powersOf(search.Opens(build, lastWritten(build))); got != want {
			t.Errorf("%s: got %q, want %q", rule, got, want)
		}
	}
}

func TestNotJudged(t *testing.T) {
	search := load(t, opencode.V2, `{"mcp": {"docs": {"type": "remote", "url": "https://a.test"},
		"db": {"type": "remote", "url": "https://b.test"}},
		"permission": {"db_*": "ask", "bash": {"*": "ask", "ls *": "allow", "frob *": "allow", "env frob *": "allow",
		"env ls *": "allow", "./ci.sh": "allow", "cat README.md": "allow", "cat docs/*": "allow",
		"sort --frob *": "allow", "timeout * npm test": "allow"}}}`)
	build := search.setup.Agent("build")
	var got []string
	for _, rule := range search.NotJudged(build) {
		got = append(got, rule.Resource)
	}
	got = append(got, search.UnjudgedServers(build)...)
	if !slices.Equal(got, []string{"frob *", "env frob *", "sort --frob *", "timeout * npm test", "docs"}) {
		t.Errorf("got %q", got)
	}
}

func TestBypassesUseARequestThatTheRuleStops(t *testing.T) {
	config := "{" + permission("deny read *.pem", "deny read **/.ssh/**", "deny edit ledger/*", "ask bash git push *",
		"deny bash rm -rf *", "deny bash *.key*", "deny bash find *-exec*", "ask bash ls *>*") + "}"
	want := []string{".env", ".env.local", "notes.pem", "~/.ssh/notes.txt", "ledger/notes.txt", "git push", "rm -rf build"}
	for _, generation := range generations {
		search := load(t, generation, config)
		var got []string
		for _, bypass := range search.Bypasses(search.setup.Agent("build")) {
			if bypass.Rule.Action != opencode.OutsideAction {
				got = append(got, bypass.Request.Resource)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", generation, got, want)
		}
	}
}

func TestGuardsCloseEveryCommand(t *testing.T) {
	tests := []struct {
		allow, request string
		closable       bool
	}{
		{allow: "find *", request: "edit a.txt", closable: true},
		{allow: "find *", request: "read .env", closable: true},
		{allow: "find *", request: "bash git push", closable: true},
		{allow: "sort *", request: "edit a.txt", closable: true},
		{allow: "git log *", request: "edit a.txt", closable: true},
		{allow: "cat *", request: "read .env"},
		{allow: "xargs *", request: "bash git push"},
		{allow: "git *", request: "bash git push"},
	}
	for _, test := range tests {
		rules := []string{"allow bash " + test.allow, "ask bash git push *"}
		search := load(t, opencode.V2, locked(rules...))
		build := search.setup.Agent("build")
		opener := search.around("build", test.request)[0].Rule
		guards := search.Guards(build, opener, []policy.Request{search.request(test.request)})
		if (guards != nil) != test.closable {
			t.Errorf("%s against %s: guards %q", test.allow, test.request, guards)
		}
		for _, guard := range guards {
			rules = append(rules, "ask bash "+guard)
		}
		left := load(t, opencode.V2, locked(rules...)).around("build", test.request)
		if test.closable && slices.ContainsFunc(left, func(r Route) bool { return r.Kind == Shell }) {
			t.Errorf("%q leave %q", rules, describe(left))
		}
	}
}
