// Ocvet checks OpenCode configs, proves what each agent may do, and repairs
// what is safe to repair.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"ocvet/internal/report"
	"ocvet/internal/session"
)

// version is set by the release build.
var version string

// The exit codes.
const (
	exitClean = iota
	exitFindings
	exitTrouble
	exitNothing
)

const exitCodes = "Exit codes: 0 clean, 1 findings or a refusal, 2 wrong usage or trouble, 3 nothing to check."

func main() {
	tuneCollector()
	os.Exit(run(os.Args[1:]))
}

// app holds the flags that all commands share, and the exit code.
type app struct {
	format, output, host, repo, global string
	opener                             session.Opener
	exit                               int
}

func run(args []string) int {
	a := &app{format: "text", host: "auto"}
	root := a.rootCommand()
	root.SetArgs(args)
	err := root.Execute()
	if err == nil {
		return a.exit
	}
	complain(err.Error())
	if errors.Is(err, session.ErrNothing) {
		return exitNothing
	}
	return exitTrouble
}

func complain(text string) { fmt.Fprintln(os.Stderr, "ocvet: "+report.Harmless(text)) }

// rootCommand is check under the program's name, with all the commands below it.
func (a *app) rootCommand() *cobra.Command {
	root := a.checkCommand()
	root.Use = "ocvet [PATH...]"
	root.Args = refuseMistypedCommand
	root.Version = currentVersion()
	root.Long = "ocvet tells you what OpenCode will really do with your config, proves it, and\n" +
		"repairs what is safe to repair. With no command, it runs check.\n\n" + exitCodes
	root.Example = `  ocvet                                check the repository that you are in
  ocvet explain shell "git push"       which rule decides a request
  ocvet audit                          what each agent can do
  ocvet diff main                      what your changes open up
  ocvet disable pdf                    hide a skill from the model`
	root.SilenceUsage = true
	root.SilenceErrors = true
	root.SetVersionTemplate("ocvet {{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	addChoiceTo(root, root.PersistentFlags(), &a.host, "host", "OpenCode's generation: v1, v2 or auto", hosts...)
	root.PersistentPreRunE = func(*cobra.Command, []string) error { return a.readShared() }
	root.AddCommand(
		a.checkCommand(), a.rulesCommand(), a.explainCommand(), a.auditCommand(), a.diffCommand(),
		a.allowCommand(), a.askCommand(), a.denyCommand(), a.unsetCommand(), a.suggestCommand(),
		a.listCommand(), a.inspectCommand(), a.enableCommand(), a.disableCommand(),
		a.migrateCommand(), a.lspCommand(), a.actionCommand(),
	)
	refuseMistypedTopic(root)
	return root
}

// flagError points to the help, unless the error already lists the words that the flag takes.
func flagError(c *cobra.Command, err error) error {
	// The flag may be right for the command that was meant.
	if mistyped := refuseMistypedCommand(c, c.Flags().Args()); mistyped != nil {
		return mistyped
	}
	if wrongWord, ok := errors.AsType[*choiceError](err); ok {
		return wrongWord
	}
	if near := nearFlag(c, err); near != "" {
		return fmt.Errorf("%w; did you mean --%s?", err, near)
	}
	return fmt.Errorf("%w; see %s --help", err, c.CommandPath())
}

func currentVersion() string {
	if version != "" {
		return version
	}
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "(devel)" {
		return "dev"
	}
	return cmp.Or(strings.TrimPrefix(info.Main.Version, "v"), "dev")
}
