package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ocvet/analyzers"
	"ocvet/internal/opencode"
	"ocvet/internal/session"
	"ocvet/internal/workspace"
)

var hosts = []string{"v1", "v2", "auto"}

// withFormats gives a command --format and --output.
func (a *app) withFormats(c *cobra.Command, more ...string) *cobra.Command {
	formats := append([]string{"text", "json"}, more...)
	addChoice(c, &a.format, "format", "one of "+strings.Join(formats, ", "), formats...)
	c.Flags().StringVarP(&a.output, "output", "o", "", "write to `FILE`, not to standard output")
	return c
}

// readShared acts on the flags that all commands have.
func (a *app) readShared() error {
	// Found out later, it would hide the answer of a command that has already written.
	if a.output != "" && workspace.At(filepath.Dir(a.output)).Kind != workspace.Dir {
		return fmt.Errorf("--output %s: there is no such folder", a.output)
	}
	env, err := workspace.ProcessEnvironment()
	if err != nil {
		return err
	}
	a.opener = session.Opener{Environment: env, Host: opencode.Named(a.host), RuleIDs: analyzers.IDs()}
	return a.openGlobal()
}

// withGlobal gives --global to a command that writes no rule.
func (a *app) withGlobal(c *cobra.Command) {
	c.Flags().StringVar(&a.global, "global", "", "stack projects on the global `FOLDER`, such as a team's")
	cobra.CheckErr(c.MarkFlagDirname("global"))
}

func (a *app) openGlobal() error {
	if a.global == "" {
		return nil
	}
	global, err := a.opener.OpenGlobal(a.global)
	if err != nil {
		return fmt.Errorf("the global folder %w", err)
	}
	a.opener.Global = global
	return nil
}

// withSetup gives a command --repo and --agent.
func (a *app) withSetup(c *cobra.Command, agent *string, usage string) {
	c.Flags().StringVar(&a.repo, "repo", "", "read the setup in the repository at `PATH`, not this machine's")
	c.Flags().StringVar(agent, "agent", "", usage)
	complete(c, "agent", a.completeAgents)
}

// setup opens the one setup that a command works on. The caller may remember
// the installed version, if it is allowed to write.
func (a *app) setup() (*opencode.Setup, *session.Installed, error) {
	if a.repo != "" {
		s, err := a.opener.One(a.repo)
		return s, nil, err
	}
	live, err := a.opener.Live()
	if err != nil {
		return nil, nil, err
	}
	return live.Setups[0], live.Installed, nil
}

// setupToEdit is setup for the commands about rules and skills. A rule in the wrong generation's form
// can keep OpenCode from starting, so the installed one decides where a repository's files do not.
func (a *app) setupToEdit() (*opencode.Setup, *session.Installed, error) {
	s, installed, err := a.setup()
	if err != nil || installed != nil || !s.HasNoSign() {
		return s, installed, err
	}
	installed = session.FindInstalled(a.opener.Environment)
	return s.Loader().Load(s.SearchPath, installed.Choice), installed, nil
}

// arguments checks their number, and shows the command's form if it is wrong.
func arguments(least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		if most == 0 && len(args) == 1 && c.Flags().Lookup("repo") != nil {
			if c.Flags().Lookup("agent") != nil && workspace.At(args[0]).Kind == workspace.Missing {
				return fmt.Errorf("%s takes no argument; for an agent, write --agent %s", c.Name(), args[0])
			}
			return fmt.Errorf("%s takes no argument; for a repository, write --repo %s", c.Name(), args[0])
		}
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s; put an argument with spaces in quotes", c.UseLine())
		}
		return nil
	}
}
