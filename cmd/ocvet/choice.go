package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ocvet/internal/spelling"
)

// choice is the value of a flag, or an input of the Action, that takes one of a few words.
type choice[T ~string] struct {
	// name is what an error calls it.
	name    string
	value   *T
	allowed []T
}

// addChoice gives a command a flag that takes one of the allowed words.
// What the value holds now is the default.
func addChoice[T ~string](c *cobra.Command, value *T, name, usage string, allowed ...T) {
	addChoiceTo(c, c.Flags(), value, name, usage, allowed...)
}

// addChoiceTo is addChoice for any of a command's sets of flags.
func addChoiceTo[T ~string](c *cobra.Command, flags *pflag.FlagSet, value *T, name, usage string, allowed ...T) {
	flag := choice[T]{name: "--" + name, value: value, allowed: allowed}
	flags.Var(flag, name, usage)
	complete(c, name, cobra.FixedCompletions(flag.words(), cobra.ShellCompDirectiveNoFileComp))
}

func (c choice[T]) String() string { return string(*c.value) }

func (c choice[T]) Type() string { return "string" }

func (c choice[T]) Set(word string) error {
	if !slices.Contains(c.allowed, T(word)) {
		return &choiceError{name: c.name, given: word, allowed: c.words()}
	}
	*c.value = T(word)
	return nil
}

func (c choice[T]) words() []string {
	words := make([]string, len(c.allowed))
	for i, word := range c.allowed {
		words[i] = string(word)
	}
	return words
}

// choiceError is a word that a choice does not allow.
type choiceError struct {
	name, given string
	allowed     []string
}

func (e *choiceError) Error() string {
	message := fmt.Sprintf("%s takes %s, not %q", e.name, strings.Join(e.allowed, ", "), e.given)
	if near := spelling.Near(e.given, e.allowed); len(near) == 1 {
		return message + "; did you mean " + near[0] + "?"
	}
	return message
}
