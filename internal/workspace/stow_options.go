package workspace

import (
	"path"
	"strings"
)

// readOptions reads a .stowrc, whose words stow takes as if they began its command line.
func (s *stowLists) readOptions(text string) {
	s.placement.hasOptions = true
	words := strings.Fields(text) // Stow has no comments here, and only passes over the words that are no options.
	for i := 0; i < len(words); i++ {
		if strings.HasPrefix(words[i], "-") && !strings.HasPrefix(words[i], "--") {
			words[i] = s.readShortOptions(words[i])
		}
		name, value, hasValue := strings.Cut(words[i], "=")
		takesValue := abbreviates(name, "--target") || abbreviates(name, "--ignore") || abbreviates(name, "--dir")
		if takesValue && !hasValue && i+1 < len(words) {
			i++
			value = words[i]
		}
		s.readOption(name, strings.Trim(value, `'"`))
	}
	s.intoConfig = path.Base(s.placement.target) == ".config"
}

// readShortOptions reads a bundle such as -vt~, and returns its target or folder as a long option.
func (s *stowLists) readShortOptions(bundle string) string {
	for i, letter := range bundle {
		switch letter {
		case 'n':
			s.placement.simulates = true
		case 't':
			return strings.TrimSuffix("--target="+bundle[i+1:], "=")
		case 'd':
			return strings.TrimSuffix("--dir="+bundle[i+1:], "=")
		}
	}
	return ""
}

func (s *stowLists) readOption(name, value string) {
	switch {
	case name == "--no" || abbreviates(name, "--simulate"):
		s.placement.simulates = true
	case abbreviates(name, "--no-folding"):
		s.noFolding = true
	case abbreviates(name, "--dotfiles"):
		s.placement.renamesDots = true
	case abbreviates(name, "--dir"):
		s.placement.packages = value
	case abbreviates(name, "--target"):
		s.placement.target = belowHome(value)
		s.placement.hasTarget = true
	case abbreviates(name, "--ignore"):
		if rest, anchored := strings.CutPrefix(value, "^"); anchored {
			value = "^/" + rest
		}
		s.add(&s.options, "", value, "$")
	}
}

func abbreviates(word, option string) bool {
	return len(word) > len("--") && strings.HasPrefix(option, word)
}
