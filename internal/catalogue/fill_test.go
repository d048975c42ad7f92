package catalogue

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

func TestFill(t *testing.T) {
	tests := []struct{ form, operand, want string }{
		{"cat {file}", ".env", "cat .env"},
		{"cat {file}", "my file's", `cat 'my file'\''s'`},
		{"cat {file}", "-n", "cat ./-n"},
		{"awk 1 {file}", "a=b", "awk 1 ./a=b"},
		{"cat {file}", "~/.ssh/id key", "cat ~/'.ssh/id key'"},
		{"dd if={file}", "~/key", `dd if="$HOME"/key`},
		{"sed 'w {file}'", "src/a.go", "sed 'w src/a.go'"},
		{"sed 'w {file}'", "a;b", ""},
		{"sed 'w {file}'", "~/a", ""},
		{"curl {url}", "http://localhost/?a&b", "curl 'http://localhost/?a&b'"},
		{"env {command}", "git commit -m 'a b'", "env git commit -m 'a b'"},
		{"env {command}", "a && b", ""},
		{"env {command}", "a > b", ""},
		{"env {command}", "a # b", ""},
		{"sh -c {line}", "a > b", "sh -c 'a > b'"},
		{`awk 'BEGIN { system("{command}") }'`, "git push", `awk 'BEGIN { system("git push") }'`},
		{`awk 'BEGIN { system("{command}") }'`, `echo "a"`, ""},
		{"cat {file}", "", ""},
	}
	for _, test := range tests {
		form := Form{Line: test.form}
		got, ok := form.Fill(Operands{File: test.operand, URL: test.operand, Command: test.operand})
		if got != test.want || ok != (test.want != "") {
			t.Errorf("%s with %q: got %q, want %q", test.form, test.operand, got, test.want)
		}
	}
}

// FuzzFill checks that no operand changes the shape of a line, and that the program gets it unchanged.
func FuzzFill(f *testing.F) {
	seeds := []string{"a", "a b", "'", `"`, "$(a)", "`a`", "a;b", "a\nb", "~/a", "~", "-a", "*", "{file}", `a\`}
	seeds = append(seeds, "time a", "export a", "elif a", "a=b c", "a b=c", "a  b")
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, operand string) {
		if !utf8.ValidString(operand) || strings.Contains(operand, "\r") {
			t.Skip("the parser that checks the line refuses or drops these")
		}
		for _, entry := range Entries() {
			for _, form := range entry.Forms {
				checkShape(t, &form, operand)
			}
		}
		checkArrives(t, operand)
		if len(operand) <= longestCommand && !slices.Equal(simpleWords(operand), parseSimpleWords(operand)) {
			t.Errorf("the parser splits %q in another way", operand)
		}
	})
}

func checkShape(t *testing.T, form *Form, operand string) {
	plain := Operands{File: "a", Text: "a", URL: "a", Command: "a"}
	given := Operands{File: operand, Text: operand, URL: operand, Command: operand}
	if strings.Contains(form.Line, " "+CommandSlot) {
		given.Command = plain.Command // The words of a command are meant to be shell syntax.
	}
	line, ok := form.Fill(given)
	if !ok {
		return
	}
	model, _ := form.Fill(plain)
	if shapeOf(t, line) != shapeOf(t, model) {
		t.Errorf("%q is not shaped like %q", line, model)
	}
}

type shape struct{ statements, words, redirects int }

func shapeOf(t *testing.T, line string) shape {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		t.Fatalf("%q: %v", line, err)
	}
	var found shape
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Stmt:
			found.statements++
			found.redirects += len(node.Redirs)
		case *syntax.CallExpr:
			found.words += len(node.Args)
		}
	}
	return found
}

func checkArrives(t *testing.T, operand string) {
	form := Form{Line: "program {text} --file={file}"}
	line, ok := form.Fill(Operands{File: operand, Text: operand})
	if !ok {
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		t.Fatalf("%q: %v", line, err)
	}
	config := &expand.Config{Env: expand.ListEnviron("HOME=~")}
	got, err := expand.Fields(config, file.Stmts[0].Cmd.(*syntax.CallExpr).Args...)
	if err != nil || len(got) != 3 || got[1] != operand {
		t.Fatalf("%q gives %q, %v", line, got, err)
	}
	if got[2] != "--file="+operand && got[2] != "--file=./"+operand {
		t.Errorf("%q names the file %q", line, got[2])
	}
}
