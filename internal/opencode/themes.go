package opencode

import (
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// builtInThemes are those of both generations.
var builtInThemes = []string{
	"aura", "ayu", "carbonfox", "catppuccin", "catppuccin-frappe", "catppuccin-macchiato", "cobalt2", "cursor",
	"dracula", "everforest", "flexoki", "github", "gruvbox", "kanagawa", "lucent-orng", "material", "matrix", "mercury",
	"monokai", "nightowl", "nord", "one-dark", "opencode", "orng", "osaka-jade", "palenight", "rosepine", "solarized",
	"synthwave84", "system", "tokyonight", "vercel", "vesper", "zenburn",
}

// Themes returns the files of the user's own themes.
func (s *Setup) Themes() []workspace.Entry {
	return slices.DeleteFunc(s.FilesIn("themes"), func(e workspace.Entry) bool {
		return e.Kind != workspace.File || !strings.HasSuffix(e.Name, ".json")
	})
}

// ThemeNames returns the names that a terminal config may choose from. A link counts even if it leads out of view.
func (s *Setup) ThemeNames() []string {
	names := slices.Clone(builtInThemes)
	for _, e := range s.FilesIn("themes") {
		names = append(names, strings.TrimSuffix(e.Name, ".json"))
	}
	return names
}

// Theme returns the name of the theme that the config chooses, or nil.
func (c *TerminalConfig) Theme() *source.Node {
	theme := c.Doc.Root.Get("theme")
	if theme.Is(source.Object) {
		return theme.Get("name")
	}
	return theme
}
