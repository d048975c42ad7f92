// Package cataloguetest makes the small projects that tests run the catalogue's forms in.
package cataloguetest

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"ocvet/internal/catalogue"
)

//go:embed projects.txtar
var projects []byte

// Project returns the text of each file, by path, of a project for the form's
// program. The form's Code files run the command, which must hold no quotes.
// Write the files as executables.
func Project(form *catalogue.Form, command string) map[string]string {
	program, _, _ := strings.Cut(form.Command, " ")
	name := cmp.Or(form.Name, "test")
	files := map[string]string{}
	for _, file := range txtar.Parse(projects).Files {
		programs, path, _ := strings.Cut(file.Name, " ")
		if !slices.Contains(strings.Split(programs, ","), program) {
			continue
		}
		path = strings.ReplaceAll(path, "{name}", name)
		runs := "true"
		if slices.Contains(form.Code, path) {
			runs = command
		}
		files[path] = strings.NewReplacer("{name}", name, "{command}", runs).Replace(string(file.Data))
	}
	return files
}
