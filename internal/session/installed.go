package session

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/workspace"
)

const versionTimeout = 10 * time.Second

var versionNumber = lazy.Regexp(`\d+\.\d+\.\d+[\w.-]*`)

// Installed is the OpenCode on the PATH.
type Installed struct {
	opencode.Choice
	// toRemember is a new answer, as the cache holds it.
	toRemember string
}

// FindInstalled asks the installed OpenCode for its version, unless the answer
// is cached for this very binary. With none, the choice is left open.
func FindInstalled(env workspace.Environment) *Installed {
	binary, stamp := findBinary(env)
	if binary == "" {
		return &Installed{}
	}
	if version := cachedVersion(stamp); version != "" {
		return &Installed{Choice: choiceOfVersion(version)}
	}
	version := askVersion(binary)
	choice := choiceOfVersion(version)
	if choice.Generation == nil {
		return &Installed{}
	}
	return &Installed{Choice: choice, toRemember: stamp + version}
}

// findBinary returns the first OpenCode on the PATH, and a line that changes whenever it does.
func findBinary(env workspace.Environment) (binary, stamp string) {
	for _, dir := range filepath.SplitList(env.Getenv("PATH")) {
		path, err := exec.LookPath(filepath.Join(dir, "opencode"))
		// A relative folder could lead to a program in the repository that is being checked.
		if err != nil || !filepath.IsAbs(dir) {
			continue
		}
		resolved := workspace.At(path).Real
		if info, err := os.Stat(resolved); err == nil {
			return path, fmt.Sprintf("%s %d %d\n", resolved, info.Size(), info.ModTime().UnixNano())
		}
	}
	return "", ""
}

func askVersion(binary string) string {
	ctx, cancel := context.WithTimeout(context.Background(), versionTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, binary, "--version")
	command.WaitDelay = time.Second
	out, _ := command.Output() // one that fails prints no version
	return versionNumber().FindString(string(out))
}

func choiceOfVersion(version string) opencode.Choice {
	// Development builds of both generations are numbered 0.0.0.
	if version == "" || strings.HasPrefix(version, "0.0.0") {
		return opencode.Choice{}
	}
	choice := opencode.Choice{Generation: opencode.V2, Why: "opencode " + version + " is installed"}
	if strings.HasPrefix(version, "0.") || strings.HasPrefix(version, "1.") {
		choice.Generation = opencode.V1
	}
	return choice
}

// cacheFile returns "" if the user has no cache folder.
func cacheFile() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "ocvet", "opencode-version")
}

func cachedVersion(stamp string) string {
	cached, _ := os.ReadFile(cacheFile()) // no cache is a miss
	answer, found := strings.CutPrefix(string(cached), stamp)
	if !found {
		return ""
	}
	return versionNumber().FindString(answer)
}

// Remember caches a new answer. A cache that cannot be written costs only time.
func (i *Installed) Remember() {
	file := cacheFile()
	if i == nil || i.toRemember == "" || file == "" {
		return
	}
	_ = os.MkdirAll(filepath.Dir(file), 0o700)
	_ = os.WriteFile(file, []byte(i.toRemember), 0o600)
}
