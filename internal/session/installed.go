package session

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"ocvet/internal/opencode"
)

const versionTimeout = 10 * time.Second

var versionNumber = regexp.MustCompile(`(\d+)\.\d+\.\d+[\w.-]*`)

// Installed is the OpenCode on the PATH.
type Installed struct {
	opencode.Choice
	cacheFile, cacheText string
}

// FindInstalled asks the installed OpenCode for its version, unless the answer
// is cached for this very binary. With none, the choice is left open.
func FindInstalled() *Installed {
	installed := &Installed{}
	binary, err := exec.LookPath("opencode")
	if err != nil {
		return installed
	}
	resolved, _ := filepath.EvalSymlinks(binary) // LookPath has just seen it
	info, err := os.Stat(resolved)
	if err != nil {
		return installed
	}
	stamp := fmt.Sprintf("%s %d %d\n", resolved, info.Size(), info.ModTime().UnixNano())
	cacheDir, cacheErr := os.UserCacheDir()
	cacheFile := filepath.Join(cacheDir, "ocvet", "opencode-version")
	cached, _ := os.ReadFile(cacheFile) // no cache is a miss
	answer, hit := strings.CutPrefix(string(cached), stamp)
	if !hit || !versionNumber.MatchString(answer) {
		ctx, cancel := context.WithTimeout(context.Background(), versionTimeout)
		defer cancel()
		command := exec.CommandContext(ctx, binary, "--version")
		command.WaitDelay = time.Second
		out, _ := command.Output() // one that fails prints no version
		answer, hit = string(out), false
	}
	version := versionNumber.FindStringSubmatch(answer)
	// Development builds of both generations are numbered 0.0.0.
	if version == nil || strings.HasPrefix(version[0], "0.0.0") {
		return installed
	}
	installed.Choice = opencode.Choice{Generation: opencode.V2, Why: "opencode " + version[0] + " is installed"}
	if version[1] == "0" || version[1] == "1" {
		installed.Generation = opencode.V1
	}
	if !hit && cacheErr == nil {
		installed.cacheFile, installed.cacheText = cacheFile, stamp+version[0]
	}
	return installed
}

// Remember caches a new answer. A cache that cannot be written costs only time.
func (i *Installed) Remember() {
	if i != nil && i.cacheFile != "" && os.MkdirAll(filepath.Dir(i.cacheFile), 0o700) == nil {
		_ = os.WriteFile(i.cacheFile, []byte(i.cacheText), 0o600)
	}
}
