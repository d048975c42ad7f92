package main

import (
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"ocvet/internal/opencode"
)

func complete(c *cobra.Command, flag string, with cobra.CompletionFunc) {
	cobra.CheckErr(c.RegisterFlagCompletionFunc(flag, with))
}

func completeActions(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	actions := slices.Concat(opencode.V1.Actions, opencode.V2.Actions)
	slices.Sort(actions)
	return slices.Compact(actions), cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeSkills(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return a.completeFromSetup(func(s *opencode.Setup) []string { return s.Skills.IDs() })
}

func (a *app) completeAgents(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return a.completeFromSetup((*opencode.Setup).AgentIDs)
}

// completeFromSetup offers only plain names, since shells expand what they are given.
func (a *app) completeFromSetup(names func(*opencode.Setup) []string) ([]string, cobra.ShellCompDirective) {
	if err := a.readShared(); err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	s, _, err := a.setup()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return slices.DeleteFunc(names(s), needsQuotes), cobra.ShellCompDirectiveNoFileComp
}

func needsQuotes(name string) bool {
	return strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune("-_./@+", r)
	})
}
