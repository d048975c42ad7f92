package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ocvet/analyzers"
	"ocvet/internal/spelling"
	"ocvet/internal/workspace"
)

// refuseMistypedCommand is for the root command, which takes any word that is no command for a path.
func refuseMistypedCommand(c *cobra.Command, args []string) error {
	if c.HasParent() || len(args) == 0 || workspace.At(args[0]).Kind != workspace.Missing {
		return nil
	}
	near := nearCommands(c, args[0])
	if len(near) == 0 {
		return nil
	}
	return fmt.Errorf("%q is neither a command nor a path; did you mean %s?", args[0], strings.Join(near, " or "))
}

// refuseMistypedTopic makes the help command answer a slip, where it would print the general help.
func refuseMistypedTopic(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"}) // it was just added
	help.Args = func(_ *cobra.Command, topics []string) error {
		topic, unknown, _ := root.Find(topics) // the root takes any words
		return refuseMistypedCommand(topic, unknown)
	}
}

// otherWords are the commands of other tools, for which ocvet has a flag or another name.
var otherWords = map[string]string{"version": "--version", "fix": "--fix", "ls": "list"}

func nearCommands(root *cobra.Command, word string) []string {
	if meant, isKnown := otherWords[word]; isKnown {
		return []string{meant}
	}
	var names []string
	for _, command := range root.Commands() {
		if slices.Contains(command.SuggestFor, word) {
			return []string{command.Name()}
		}
		if command.IsAvailableCommand() {
			names = append(names, command.Name())
		}
	}
	return spelling.Near(word, names)
}

// nearFlag returns the flag that an unknown one is a slip for, or "".
func nearFlag(c *cobra.Command, err error) string {
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	if !isUnknown {
		return ""
	}
	var names []string
	c.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return spelling.Closest(unknown.GetSpecifiedName(), names)
}

func noSuchRule(id string) error {
	if near := spelling.Near(id, analyzers.IDs()); len(near) > 0 {
		return fmt.Errorf("there is no rule %q; did you mean %s?", id, strings.Join(near, " or "))
	}
	return fmt.Errorf("there is no rule %q; ocvet rules lists them", id)
}
