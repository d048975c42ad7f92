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

	dir workspace.Entry
}

// TerminalConfigs returns the setup's terminal configs. While the generation is
// only a guess, it returns those of both, since each file has just one reader.
func (s *Setup) TerminalConfigs() []*TerminalConfig {
	if s.Guessed {
		return append(s.terminalConfigsOf(V1), s.terminalConfigsOf(V2)...)
	}
	return s.terminalConfigsOf(s.Generation)
}

func (s *Setup) terminalConfigsOf(generation *Generation) []*TerminalConfig {
	var configs []*TerminalConfig
	for _, dir := range generation.terminalFolders(s.finder()) {
		key := terminalKey{dir: dir, generation: generation}
		configs = append(configs, remembered(s.loader, key, s.loader.readTerminalConfigs)...)
	}
	return configs
}

// autoAccept finds the one terminal setting that bears on access.
func (s *Setup) autoAccept() []Fact {
	if !s.Generation.terminalCanAccept {
		return nil
	}
	for _, config := range s.terminalConfigsOf(s.Generation) {
		setting := config.Doc.Root.Get("session", "permissions")
		if setting.Str() == "autoaccept" && !slices.ContainsFunc(config.Problems, schema.Problem.Rejects) {
			return []Fact{&AutoAccept{Location{At: setting.Extent()}}}
		}
	}
	return nil
}

type terminalKey struct {
	dir        workspace.Entry
	generation *Generation
}

func (l *Loader) readTerminalConfigs(key terminalKey) []*TerminalConfig {
	unseen := func(string) (string, source.State) { return "", source.Unseen }
	var configs []*TerminalConfig
	for _, name := range key.generation.terminalFiles {
		e := l.tree.Child(key.dir, name)
		file, err := l.tree.Read(e)
		if err != nil || file.Empty() { // then it decides nothing, and has nothing to lose
			continue
		}
		config := &TerminalConfig{Name: name, dir: key.dir}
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
