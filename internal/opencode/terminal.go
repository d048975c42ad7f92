package opencode

import (
	"slices"

	"ocvet/internal/schema"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// TerminalConfig is the terminal interface's own config: V1's tui.json or V2's
// cli.json. One bad value in it makes OpenCode ignore all of it.
type TerminalConfig struct {
	Name string
	Doc  *source.Document
	// Problems are the values and keys that do not fit.
	Problems []schema.Problem
}

// TerminalConfigs returns the setup's terminal configs. While the generation is
// only a guess, it returns those of both, since each file has just one reader.
func (s *Setup) TerminalConfigs() []*TerminalConfig {
	generations := []*Generation{s.Generation}
	if s.Guessed {
		generations = []*Generation{V1, V2}
	}
	var configs []*TerminalConfig
	for _, generation := range generations {
		for _, dir := range generation.terminalFolders(s.finder()) {
			key := terminalKey{dir: dir, generation: generation}
			configs = append(configs, remembered(s.loader, key, s.loader.readTerminalConfigs)...)
		}
	}
	return configs
}

type terminalKey struct {
	dir        workspace.Entry
	generation *Generation
}

func (l *Loader) readTerminalConfigs(key terminalKey) []*TerminalConfig {
	unseen := func(string) (string, source.State) { return "", source.Unseen }
	var configs []*TerminalConfig
	for _, name := range key.generation.TerminalFiles {
		e := l.tree.Child(key.dir, name)
		file, err := l.tree.Read(e)
		if err != nil || file.Empty() { // then it decides nothing, and has nothing to lose
			continue
		}
		config := &TerminalConfig{Name: name}
		config.Doc = source.ParseJSONC(file, source.Substitutions{Env: unseen, File: unseen})
		if config.Doc.Err == nil {
			problems := schema.Check(config.Doc.Root, key.generation.terminalShape()).Problems
			config.Problems = slices.DeleteFunc(problems, func(p schema.Problem) bool {
				return p.Kind == schema.Unsure || p.Kind == schema.UnknownKey && isRemark(p.Node.Name())
			})
		}
		configs = append(configs, config)
	}
	return configs
}
