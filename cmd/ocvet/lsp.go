package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"ocvet/internal/lsp"
)

func (a *app) lspCommand() *cobra.Command {
	c := &cobra.Command{
		Use:               "lsp",
		Short:             "Run the language server for an editor",
		Long:              "Run the language server on standard input and output. It writes no file.",
		Args:              arguments(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			err := lsp.Serve(a.opener, currentVersion(), os.Stdin, os.Stdout)
			if errors.Is(err, lsp.ErrNoShutdown) { // the protocol asks for this exit code
				a.exit = exitFindings
				return nil
			}
			return err
		},
	}
	c.Flags().Bool("stdio", true, "accepted because some editors pass it; there is no other transport")
	return c
}
