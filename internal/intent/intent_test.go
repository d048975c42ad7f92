package intent

import (
	"slices"
	"testing"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

func denyOf(action string) Context {
	return Context{Action: action, Effect: policy.Deny, Generation: opencode.V2, Home: "/home/pat"}
}

func TestMangledText(t *testing.T) {
	for _, test := range []struct {
		action, written, meant string
		slip                   Slip
	}{
		{"edit", "“*”", "*", CurlyQuotes},
		{"shell", "‘git push *’", "git push *", CurlyQuotes},
		{"shell", "git commit -m “*”*", `git commit -m "*"*`, CurlyQuotes},
		{"shell", "rm –rf *", "rm -rf *", Dash},
		{"shell", "git push –force*", "git push --force*", Dash},
		{"shell", "git reset —hard*", "git reset --hard*", Dash},
		{"shell", "apt‑get *", "apt-get *", Dash},
		{"skill", "pdf–tools", "pdf-tools", Dash},
		{"shell", "git\u00a0push *", "git push *", OddSpace},
		{"shell", "\ufeffsudo\u200b *", "sudo *", Invisible},
		{"read", "*.p\u00adem", "*.pem", Invisible},
		{"read", "＊.pem", "*.pem", Lookalike},
		{"shell", " git  push * ", "git push *", StraySpace},
		{"shell", "'git push *'", "git push *", Quoted},
		{"shell", `git push \*`, "git push *", EscapedStar},
	} {
		got := Read(denyOf(test.action), test.written)
		if !slices.Equal(got.Meant, []string{test.meant}) || !slices.Equal(got.Slips, []Slip{test.slip}) {
			t.Errorf("%q: got %+v", test.written, got)
		}
	}
}

func TestOtherWaysOfWriting(t *testing.T) {
	for _, test := range []struct {
		action, written string
		meant           []string
	}{
		{"subagent", "@review", []string{"review"}},
		{"skill", "pdf, xlsx", []string{"pdf", "xlsx"}},
		{"shell", "git push *, git tag *", []string{"git push *", "git tag *"}},
		{"read", "*.pem|*.key", []string{"*.pem", "*.key"}},
		{"read", "*.@(pem|key)", []string{"*.pem", "*.key"}},
		{"shell", "git push*,git commit*", []string{"git push*", "git commit*"}},
		{"shell", "$ git push *", []string{"git push *"}},
		{"shell", "--no-verify *", []string{"* --no-verify *"}},
		{"read", "//etc/hostname", []string{"/etc/hostname"}},
		{"read", "～/vault/*", []string{"~/vault/*"}},
		{"external_directory", "**/*.pem", []string{"*.pem"}},
		{"webfetch", "*://example.com", []string{"*://example.com/*"}},
		{"webfetch", "https://*.internal", []string{"https://*.internal/*"}},
		{"webfetch", "localhost:*", []string{"http://localhost:*"}},
		{"edit", "~/shop/billing/*", []string{"billing/*"}},
	} {
		c := denyOf(test.action)
		c.Project = "/home/pat/shop"
		if got := Read(c, test.written); !slices.Equal(got.Meant, test.meant) {
			t.Errorf("%q: got %+v", test.written, got)
		}
	}
}

func TestPatternsThatSayWhatTheyMean(t *testing.T) {
	for action, patterns := range map[string][]string{
		"shell": {
			"*`*`*", "`*`", "*\n*", `"C:\tools\a.exe" *`, "git commit -m '*'*", "pip install -e .[dev]", "cut -d*,*",
		},
		"webfetch": {"*.pdf", "*://example.com/*"},
		"read":     {"Pat’s notes/*", "taxes 2025–2026/*", `C:\keys\*`, "👩\u200d💻/*", "../*tmp/notes/*", "//nas/share/*"},
	} {
		for _, pattern := range patterns {
			if got := Read(denyOf(action), pattern); got.Slips != nil {
				t.Errorf("%q: got %+v", pattern, got)
			}
		}
	}
}

func TestGuards(t *testing.T) {
	for _, test := range []struct {
		action, restriction, allow string
		want                       bool
	}{
		{"read", "*.env", "src/*", true},
		{"read", "*.env*", "*.md", false},
		{"read", "*.pem", "testdata/*", false},
		{"edit", "*.lock", "src/*", false},
		{"shell", "*.env*", "cat *", true},
		{"shell", "*.env*", "ls *", false},
		{"shell", "* --force*", "git *", true},
		{"shell", "git * --force*", "git push *", true},
		{"shell", "git * --force*", "git status *", false},
		{"shell", "*>*", "echo *", true},
		{"shell", "*git commit*", "ctx7 *", false},
		{"shell", "git push *", "* --help", false},
	} {
		if IsGuardAcross(denyOf(test.action), test.restriction, test.allow) != test.want {
			t.Errorf("%q across %q: want %v", test.restriction, test.allow, test.want)
		}
	}
}
