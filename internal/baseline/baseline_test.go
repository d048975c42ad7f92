package baseline_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"ocvet/analyzers"
	"ocvet/internal/baseline"
	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/session"
)

// checked returns the findings of testdata/config.json after some replacements, and their top folder.
func checked(t *testing.T, host string, oldNew ...string) ([]*finding.Finding, string) {
	t.Helper()
	text, err := os.ReadFile("testdata/config.json")
	hosttest.Must(t, err)
	files := map[string]string{
		"opencode.json": strings.NewReplacer(oldNew...).Replace(string(text)),
		".ocvet.jsonc":  `{"rules": {"bypassed-rule": "off"}}`, // the release had no such rule
	}
	home := (&hosttest.Case{Files: files, Cwd: "."}).LayOut(t).Home
	opener := session.Opener{Host: opencode.Named(host), RuleIDs: analyzers.IDs()}
	result, err := check.Run(check.Options{Opener: opener, Paths: []string{home}})
	hosttest.Must(t, err)
	return result.Findings, result.Top
}

func reworded(findings []*finding.Finding) []*finding.Finding {
	for _, f := range findings {
		f.Message = "other words"
		if f.Rule == "ignored-key" {
			f.Detail = "another tag"
		}
	}
	return findings
}

func expectShown(t *testing.T, shown []*finding.Finding, texts ...string) {
	t.Helper()
	var got []string
	for _, f := range shown {
		got = append(got, f.At.Source())
	}
	if !slices.Equal(got, texts) {
		t.Errorf("shown: %q, want %q", got, texts)
	}
}

func TestIdentityHoldsNoWordingAndNoGeneration(t *testing.T) {
	accepted := baseline.Of(checked(t, "v1", "prmission", "permission"))
	findings, top := checked(t, "v2", "prmission", "permission")
	if len(findings) == 0 {
		t.Fatal("there is no finding to hide")
	}
	expectShown(t, accepted.Filter(reworded(findings), top))
}

func TestAFindingThatGrowsWorseShowsAgain(t *testing.T) {
	asWarning := []string{`"git *": "allow"`, `"git *": "ask"`}
	expectShown(t, baseline.Of(checked(t, "v1", asWarning...)).Filter(checked(t, "v1")), `"git push *": "deny"`)
	expectShown(t, baseline.Of(checked(t, "v1")).Filter(checked(t, "v1", asWarning...)))
}

// The baselines in testdata were written by a release that had version 1.
func TestVersion1(t *testing.T) {
	for _, host := range []string{"v1", "v2"} {
		old, err := baseline.Read("testdata/version1-" + host + ".json")
		hosttest.Must(t, err)
		t.Run(host+" hides what it hid, in any words", func(t *testing.T) {
			expectShown(t, old.Filter(checked(t, host)))
			findings, top := checked(t, host)
			expectShown(t, old.Filter(reworded(findings), top))
		})
		t.Run(host+" shows another finding in the place of one that it hid", func(t *testing.T) {
			expectShown(t, old.Filter(checked(t, host, "git push", "git tag")), `"git tag *": "deny"`)
		})
		t.Run(host+" shows one more finding of a reworded rule", func(t *testing.T) {
			findings, top := checked(t, host, `"agent": {`, `"agent": { "api": { "permision": { "edit": "deny" } },`)
			expectShown(t, old.Filter(reworded(findings), top), `"permision"`, `"prmission"`)
		})
	}
}

func TestVersion1HidesAFindingWhosePasswordItDidNotMask(t *testing.T) {
	old, err := baseline.Read("testdata/version1-password.json")
	hosttest.Must(t, err)
	shown := old.Filter(checked(t, "v1", "git push", "git status; vault login hunter2xyz"))
	if len(shown) != 1 || shown[0].Rule != "exposed-secret" {
		t.Errorf("%d findings are shown, and only the password should be", len(shown))
	}
}
