package secrets

import (
	"fmt"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	// It is built here so that scanners do not take this file for a leak.
	random := "q7Zr" + "81LmXc40Vb92Kd55Tg63"
	for text, sure := range map[string]bool{
		`"apiKey": "%s"`:                      true,
		`"Authorization": "Bearer %s"`:        true,
		`"X": "ghp_%s"`:                       true,
		`["--token", "%s"]`:                   true,
		`"https://x.test/mcp?api_key=%s&a=b"`: true,
		`"postgres://me:%s@db.test/x"`:        true,
		`// TOKEN=%s`:                         true,
		`password: %s`:                        true,
		`"apiKey" "%s"`:                       true,
		`"apiKey": "your-%s"`:                 false,
		`"MYSQL_PASS": "%s"`:                  true,
		`"JIRA_TOKEN_WORK": "%s"`:             true,
		`"password": "$%s"`:                   true,
		`"https://me:$%s@db.test"`:            true,
		`"https://x.test/s/%s/mcp"`:           false,
		`["-k", "%s"]`:                        false,
		`"CREDENTIALS": "keys/%s.json"`:       false,
		`"GPG_KEY": "%s"`:                     false,
	} {
		text = fmt.Sprintf(text, random)
		found := Find(text)
		if len(found) != 1 || found[0].Sure != sure || strings.Contains(Mask(text), random[4:12]) {
			t.Errorf("%s gives %v and %s", text, found, Mask(text))
		}
	}
	for _, text := range []string{
		`"apiKey": "{env:KEY}"`,
		`"apiKey": "{file:~/.keys/a1b2c3d4e5f6}"`,
		`"Authorization": "Bearer ${TOKEN}"`,
		`"*.key": "deny"`,
		`"model": "anthropic/claude-sonnet-4-20250514"`,
		`"task-runner-with-a-long-name"`,
		`/saved/psv_2e15b80710020WJxv0ujO0Qc5O`,
		`"https://x.test:8080/a@b"`,
		`"DB_PASSWORD": "%DB_PASSWORD%"`,
		`"key": "" }, "b": 1`,
		`"plugin#3f9a1c2b7d4e3f9a1c2b7d4e3f9a1c2b7d4e3f9a"`,
		`"/tmp/TestSomething3839220495/001"`,
	} {
		if Mask(text) != text {
			t.Errorf("%s became %s", text, Mask(text))
		}
	}
}

func FuzzMask(f *testing.F) {
	f.Add(`"apiKey": "a1b2c3d4e5f6a7b8", x://a:b@c --token \`)
	f.Fuzz(func(t *testing.T, text string) {
		inOrder(t, text, Find(text))
		if strings.Count(Mask(text), "\n") != strings.Count(text, "\n") {
			t.Fatal("a line break was masked")
		}
	})
}

func inOrder(t *testing.T, text string, matches []Match) {
	done := 0
	for _, match := range matches {
		if match.Start < done || match.End < match.Start || match.End > len(text) {
			t.Fatalf("%v is out of order", match)
		}
		done = match.End
	}
}
