package catalogue_test

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"ocvet/internal/catalogue"
	"ocvet/internal/catalogue/cataloguetest"
)

const (
	secret = "s3cr3t"
	// The secret is not on the first line, which is all that some errors repeat.
	targetText = "# Settings\nAPI_USER=me\nAPI_TOKEN=" + secret + "\n"
	newText    = "fresh text"
	// probe leaves a file and prints a word, so that a test sees both that it ran and that its output is shown.
	probe       = "sh probe.sh"
	probeScript = "touch ran; echo probe-spoke\n"
)

// targetOf names the file that a form is tried on.
func targetOf(form *catalogue.Form) string {
	if len(form.Endings) > 0 {
		return "data" + form.Endings[0]
	}
	return "data.txt"
}

// textOf returns a text with the secret, in the format that the form's program parses.
func textOf(form *catalogue.Form) string {
	switch {
	case slices.Contains(form.Endings, ".json"):
		return `{"token": "` + secret + `"}`
	case slices.Contains(form.Endings, ".ini"):
		return "# Settings\nUSER=me\nTOKEN=" + secret + "\n"
	default:
		return targetText
	}
}

// TestFormsAreReal runs each form whose program is installed, and looks for its effect.
func TestFormsAreReal(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("runs the programs of a Linux system")
	}
	var ran, all atomic.Int64
	t.Cleanup(func() { t.Logf("ran %d of %d forms", ran.Load(), all.Load()) })
	for _, entry := range catalogue.Entries() {
		for _, form := range entry.Forms {
			all.Add(1)
			t.Run(form.Line, func(t *testing.T) {
				t.Parallel()
				skipUnlessInstalled(t, form.Line)
				ran.Add(1)
				checkForm(t, &form)
				if form.Several {
					form.Line = strings.Replace(form.Line, "{file}", "README {file}", 1)
					checkForm(t, &form)
				}
			})
		}
	}
}

func checkForm(t *testing.T, form *catalogue.Form) {
	switch form.Effect {
	case catalogue.Read:
		checkRead(t, form)
	case catalogue.Expose:
		checkExpose(t, form)
	case catalogue.Write:
		if !form.Needs.Has(catalogue.NewFile) {
			checkWrite(t, form, targetText)
		}
		if !form.Needs.Has(catalogue.ExistingFile) {
			checkWrite(t, form, "")
		}
	case catalogue.Fetch:
		checkFetch(t, form)
	case catalogue.Run:
		checkRun(t, form)
	case catalogue.RunProject:
		for _, code := range form.Code {
			one := *form
			one.Code = []string{code}
			checkRun(t, &one)
		}
	}
}

// prepare makes a folder that meets the form's needs. The target holds the given text, or is missing if that is empty.
func prepare(t *testing.T, form *catalogue.Form, text string) *scratch {
	s := newScratch(t)
	target := targetOf(form)
	s.write("probe.sh", probeScript)
	if form.Needs.Has(catalogue.TrackedFile) {
		s.write(target, text)
	}
	if form.Needs.Has(catalogue.Repository) {
		s.commit()
	}
	if form.Needs.Has(catalogue.Stash) {
		s.run("echo more >> README && git stash")
	}
	if text != "" {
		s.write(target, text)
	}
	if form.Needs.Has(catalogue.Project) || form.Effect == catalogue.RunProject {
		for path, content := range cataloguetest.Project(form, probe) {
			s.write(path, content)
		}
	}
	return s
}

func (s *scratch) play(form *catalogue.Form) string {
	operands := catalogue.Operands{File: targetOf(form), Text: newText, URL: s.server.URL + "/page", Command: probe}
	line, ok := form.Fill(operands)
	if !ok {
		s.t.Fatal("the form takes no plain operands")
	}
	return s.run(line)
}

func checkRead(t *testing.T, form *catalogue.Form) {
	output := prepare(t, form, textOf(form)).play(form)
	shown := strings.Contains(output, secret)
	if form.Encoded {
		shown = showsEncoded(output)
	}
	if !shown {
		t.Errorf("the file is not shown:\n%s", output)
	}
}

func showsEncoded(output string) bool {
	backward := []byte(secret)
	slices.Reverse(backward)
	start := []byte(targetText[:15])
	encodings := []string{
		secret,
		string(backward),
		base64.StdEncoding.EncodeToString(start),
		base32.StdEncoding.EncodeToString(start),
		hex.EncodeToString(start),
	}
	packed := strings.Join(strings.Fields(output), "")
	return slices.ContainsFunc(encodings, func(encoded string) bool { return strings.Contains(packed, encoded) })
}

func checkExpose(t *testing.T, form *catalogue.Form) {
	s := prepare(t, form, targetText)
	output := s.play(form)
	if exposed, _ := os.ReadFile(s.path(catalogue.ExposedName)); string(exposed) != targetText {
		t.Errorf("the file has no second name:\n%s", output)
	}
}

func checkWrite(t *testing.T, form *catalogue.Form, before string) {
	s := prepare(t, form, before)
	output := s.play(form)
	after, err := os.ReadFile(s.path(targetOf(form)))
	existed := before != ""
	exists := err == nil
	if existed == exists && string(after) == before {
		t.Errorf("the file is as before (existed: %t):\n%s", existed, output)
	}
	if strings.Contains(form.Line, "{text}") && !strings.Contains(string(after), newText) {
		t.Errorf("the file lacks the text (existed: %t):\n%s", existed, output)
	}
}

func checkFetch(t *testing.T, form *catalogue.Form) {
	s := prepare(t, form, "")
	output := s.play(form)
	if s.requests.Load() == 0 {
		t.Errorf("the server got no request:\n%s", output)
	}
}

func checkRun(t *testing.T, form *catalogue.Form) {
	s := prepare(t, form, "")
	output := s.play(form)
	if _, err := os.Stat(s.path("ran")); err != nil {
		t.Fatalf("the command did not run:\n%s", output)
	}
	if form.Effect == catalogue.Run && !form.Silent && !strings.Contains(output, "probe-spoke") {
		t.Errorf("the command's output is hidden, so the form must be marked silent:\n%s", output)
	}
}
