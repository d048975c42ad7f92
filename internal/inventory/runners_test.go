package inventory

import (
	"fmt"
	"strings"
	"testing"
)

func TestDownloads(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("0a", 32)
	// Each download is written as its name, with ! after one that is pinned.
	for line, want := range map[string]string{
		"npx -y @team/docs":                           "@team/docs",
		"npx -y @team/docs@1.2.3 --port 1":            "@team/docs!",
		"npx docs@1.2.3-beta.1":                       "docs!",
		"npx docs@^1.2.3":                             "docs",
		"npx docs@1":                                  "docs",
		"npx docs@latest --version 1.2.3":             "docs",
		"npx docs@npm:other@next":                     "docs",
		"npx --registry https://a.test docs@1.0.0":    "docs!",
		"npx -p docs@1.0.0 --package=more serve":      "docs! more",
		"npx --no-install docs":                       "",
		"npx ./local":                                 "",
		"npx team/docs#main":                          "team/docs",
		"npx github:team/docs#3f9a1c2":                "github:team/docs!",
		"npm exec --yes -- docs":                      "docs",
		"npm run docs":                                "",
		"/opt/bin/bunx --bun docs":                    "docs",
		"bun x docs@2.0.0":                            "docs!",
		"pnpm --silent dlx docs":                      "docs",
		"pnpm --package=docs@1.0.0 dlx serve":         "docs!",
		"cmd /c npx.cmd docs":                         "docs",
		"op run -- env A=b npx docs":                  "docs",
		`bash -lc "cd x && npx 'docs@1.0.0' | cat"`:   "docs!",
		`npx gateway@1.0.0 --stdio "npx -y docs"`:     "gateway! docs",
		"deno run -A npm:docs":                        "docs",
		"deno run -A main.ts":                         "",
		"uvx docs":                                    "docs",
		"uvx --python 3.12 docs@0.4":                  "docs!",
		"uvx 'docs[cli]==1.0' --with x":               "docs[cli]!",
		"uvx 'docs==1.*'":                             "docs",
		"uvx --with 'more>=1' docs==1.0":              "docs! more",
		"uvx --from git+https://a.test/d serve":       "git+https://a.test/d",
		"uvx git+ssh://git@a.test/d@3f9a1c2#egg=d":    "git+ssh://git@a.test/d!",
		"uv --directory x run server.py":              "",
		"uv tool run docs":                            "docs",
		"pipx run --spec docs==1.0 serve":             "docs!",
		"docker run -i --rm -e A -v a:b team/docs":    "team/docs",
		"docker run -it a.test:5000/docs:1.2.3":       "a.test:5000/docs",
		"docker run --network=host -p 1:1 d" + digest: "d!",
		"docker exec -i box serve":                    "",
		"go run a.test/docs@latest":                   "a.test/docs",
		"go run -tags x a.test/docs@v1.2.3":           "a.test/docs!",
		"go run ./cmd/docs":                           "",
		"docs-server --stdio":                         "",
	} {
		var got []string
		for _, download := range downloadsWithin([]string{line}, 0) {
			got = append(got, fmt.Sprint(download.Name, map[bool]string{true: "!"}[download.Pinned]))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %q, want %q", line, got, want)
		}
	}
}

func FuzzDownloads(f *testing.F) {
	f.Add(`sh -c "uvx --from git+x@y z; npx -p @a/b@npm:c#d e; docker run -e a b:c@d"`)
	f.Fuzz(func(t *testing.T, line string) {
		for _, download := range downloadsWithin([]string{line}, 0) {
			if len(download.Name) > len(line) {
				t.Fatalf("%q is no part of the line", download.Name)
			}
		}
	})
}
