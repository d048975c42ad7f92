package main

import (
	"cmp"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"ocvet/fixes"
	"ocvet/internal/report"
	"ocvet/internal/workspace"
)

// print runs a writer on standard output, or on the file of --output.
func (a *app) print(write func(*report.Printer) error) error {
	if a.output != "" {
		return printTo(a.output, os.O_TRUNC, write)
	}
	return printOn(os.Stdout, write)
}

func printOn(file *os.File, write func(*report.Printer) error) error {
	p := report.New(file, isTerminal(file) && os.Getenv("NO_COLOR") == "")
	err := write(p)
	return cmp.Or(err, p.Flush())
}

// isTerminal reports whether a file is a terminal that understands escape codes.
func isTerminal(file *os.File) bool {
	return os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
}

// printTo opens a file with a mode: os.O_TRUNC or os.O_APPEND.
func printTo(path string, mode int, write func(*report.Printer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	err = printOn(file, write)
	return cmp.Or(err, file.Close())
}

// answer prints a value as JSON, or with the writer for the chosen format.
func answer[T any](a *app, value *T, writers map[string]func(*report.Printer, *T)) error {
	return a.print(func(p *report.Printer) error {
		if a.format == "json" {
			return report.JSON(p, value)
		}
		writers[a.format](p, value)
		return nil
	})
}

func asText[T any](write func(*report.Printer, *T)) map[string]func(*report.Printer, *T) {
	return map[string]func(*report.Printer, *T){"text": write}
}

// printChanges prints a diff for git apply, with paths from top or, if it must, from a folder above.
func (a *app) printChanges(changes []fixes.Change, top string) error {
	from := top
	for _, change := range changes {
		for !workspace.Holds(from, change.Old.Real) && from != filepath.Dir(from) {
			from = filepath.Dir(from)
		}
	}
	if from != top {
		complain("the diff reaches outside this repository, so apply it in " + from)
	}
	return a.print(func(p *report.Printer) error {
		applies := p.Patch(changes, from)
		if !applies {
			complain("the diff masks a secret or a control character, so it will not apply")
		}
		return nil
	})
}
