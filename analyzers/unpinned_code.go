package analyzers

import (
	"fmt"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/inventory"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID:       "unpinned-code",
		Level:    finding.Note,
		Security: true,
		Summary:  "A plugin, server or other program that runs whatever version is newest.",
		Doc: "OpenCode starts plugins and MCP servers with your rights, whatever the permission rules say. Without a " +
			"fixed version, whoever publishes the next one chooses what runs.\n\n" +
			"An exact version pins a package, a digest pins an image, and a commit pins a git repository. A range, " +
			"a tag or a branch can move, so it pins nothing. It covers plugins, providers' packages, references, " +
			"and what npx, bunx, pnpm dlx, uvx, pipx, docker, go run and the like fetch.",
	},
	Bad:      config(`{ "mcp": { "docs": { "type": "local", "command": ["npx", "-y", "docs-server@latest"] } } }`),
	Good:     config(`{ "mcp": { "docs": { "type": "local", "command": ["npx", "-y", "docs-server@1.4.2"] } } }`),
	YieldsTo: []string{"unapproved-entry"},
	Run:      findUnpinnedCode,
})

func findUnpinnedCode(p *Pass) {
	for _, entry := range inventory.Configured(p.Setup) {
		download, floats := entry.Floating()
		if floats && entry.State == inventory.On && strings.TrimSpace(download.Name) != "" {
			message := fmt.Sprintf("%s takes whatever version of %q is newest", entry, download.Name)
			p.Report(aboutEntry(entry, message, howToPin(download)))
		}
	}
}

func howToPin(download inventory.Download) string {
	switch download.Origin {
	case inventory.Image:
		return fmt.Sprintf("name the image by its digest, as in %q", download.Name+"@sha256:DIGEST")
	case inventory.Git:
		return fmt.Sprintf("name a commit, as in %q", download.Name+"#COMMIT")
	case inventory.PythonGit:
		return fmt.Sprintf("name a commit, as in %q", download.Name+"@COMMIT")
	case inventory.Python:
		return fmt.Sprintf("name an exact version, as in %q", download.Name+"==1.2.3")
	case inventory.GoModule:
		return fmt.Sprintf("name an exact version, as in %q", download.Name+"@v1.2.3")
	default:
		return fmt.Sprintf("name an exact version, as in %q", download.Name+"@1.2.3")
	}
}
