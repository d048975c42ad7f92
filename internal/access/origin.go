package access

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

// Origin says which setup an answer is about.
type Origin struct {
	Role workspace.Role `json:"role"`
	// Folder is the global folder, or the one that OpenCode starts in.
	Folder string `json:"folder"`
	// Files are the configs, agents and commands that were read, earliest first.
	Files []string `json:"files"`

	configs []string
}

func originOf(s *opencode.Setup) Origin {
	origin := Origin{Role: s.SearchPath.Role, Folder: s.Tree().Shown(s.SearchPath.Dir), Files: []string{}}
	for _, layer := range s.Layers {
		path := s.Tree().Shown(layer.Doc.File.Path)
		origin.Files = append(origin.Files, path)
		if layer.IsConfig() {
			origin.configs = append(origin.configs, strings.TrimPrefix(path, origin.Folder+"/"))
		}
	}
	return origin
}

func (o Origin) String() string {
	setup := fmt.Sprintf("the %s folder %s", o.Role, o.Folder)
	if o.Role == workspace.Machine {
		setup = "this machine's setup in " + o.Folder
	}
	if len(o.Files) == 0 {
		return fmt.Sprintf("Found no config or agent for %s, so these are OpenCode's defaults", setup)
	}
	read := o.configs
	if markdown := len(o.Files) - len(o.configs); markdown > 0 {
		read = append(slices.Clip(read), words.Count(markdown, "Markdown file"))
	}
	return fmt.Sprintf("Read %s: %s", setup, words.List(read))
}
