package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/baseline"
	"ocvet/internal/finding"
	"ocvet/internal/settings"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// setEdited refuses an empty name, which would leave the piped text unread.
func (r *checkRun) setEdited(path string) error {
	if path == "" {
		return errors.New("the name is empty")
	}
	r.options.Edited = path
	return nil
}

// refuseClashes returns an error for flags that cannot go together.
func (r *checkRun) refuseClashes(paths []string) error {
	switch {
	case r.options.Live && len(paths) > 0:
		return errors.New("--live takes no path; run it in the folder where OpenCode would start")
	case r.options.Live && r.tracked:
		return errors.New("--tracked cannot go with --live, since OpenCode loads untracked files too")
	case r.options.Edited != "" && len(paths) > 0:
		return errors.New("--stdin-filename names the one file to check, so it takes no other path")
	case r.options.Edited != "" && (r.options.Fix || r.options.Unsafe) && !r.options.DryRun:
		return errors.New("piped text cannot be fixed in place; add --diff to print the fixes")
	case r.options.DryRun && r.format != "text":
		return errors.New("--diff has its own format; SARIF carries the same fixes without it")
	case r.options.DryRun && r.writeBaseline != "":
		return errors.New("--diff writes nothing, so it cannot go with --write-baseline")
	default:
		return nil
	}
}

// completeOptions fills in what the flags imply, and reads the files that they name.
func (r *checkRun) completeOptions(paths []string) (err error) {
	o := &r.options
	o.Opener = r.opener
	o.FailOn = finding.ParseLevel(r.failOn)
	o.TrackedOnly = r.tracked
	o.Fix = o.Fix || o.Unsafe || o.DryRun
	o.Paths = paths
	if len(paths) == 0 {
		o.Paths = []string{r.opener.DefaultPath()}
	}
	if o.Edited != "" {
		if err := r.readStdin(); err != nil {
			return err
		}
	}
	o.Policies, err = readPolicies(r.policies, r.opener.ReadPolicy)
	if err == nil && r.baseline != "" && r.writeBaseline == "" {
		o.Baseline, err = baseline.Read(r.baseline)
	}
	return err
}

// warnOfMisnamedSettings speaks up where a slip in the file's name leaves its assertions unjudged.
func (r *checkRun) warnOfMisnamedSettings() {
	for _, dir := range r.options.Paths {
		misnamed := filepath.Join(dir, strings.TrimSuffix(settings.FileName, "c"))
		isMisnamed := func(path string) bool { return r.opener.Abs(path) == r.opener.Abs(misnamed) }
		if workspace.At(misnamed).Kind == workspace.File && !slices.ContainsFunc(r.policies, isMisnamed) {
			complain(filepath.ToSlash(misnamed) + " is not read; settings go in " + settings.FileName)
		}
	}
}

// readStdin makes standard input the unsaved text of the file that is being edited.
func (r *checkRun) readStdin() error {
	o := &r.options
	path, err := o.FuturePath(o.Edited)
	if err != nil {
		return err
	}
	if workspace.At(path).Kind == workspace.Dir {
		return fmt.Errorf("--stdin-filename %s: it is a folder", o.Edited)
	}
	// One byte more than the limit is enough to report it.
	text, err := io.ReadAll(io.LimitReader(os.Stdin, source.MaxFileSize+1))
	if err != nil {
		return fmt.Errorf("standard input: %w", err)
	}
	o.Paths = []string{o.Edited}
	o.Unsaved = map[string]string{path: string(text)}
	return nil
}

// readPolicies passes over an empty path, which a script gives for none.
func readPolicies(paths []string, read func(path string) (*settings.Settings, error)) ([]*settings.Settings, error) {
	var policies []*settings.Settings
	for _, path := range paths {
		if path == "" {
			continue
		}
		policy, err := read(path)
		if err != nil {
			return nil, err
		}
		policies = append(policies, policy)
	}
	return policies, nil
}
