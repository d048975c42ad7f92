package hosttest

import (
	"cmp"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"ocvet/internal/opencode"
)

var (
	hostName    = flag.String("host", "", "compare with the real OpenCode: v1 or v2")
	hostVersion = flag.String("version", "", "the release to install (default: the one that the model follows)")
)

// These variables hold the paths of the binaries, once a test runs in its own network.
const (
	hostVariable  = "OCVET_HOST_BINARY"
	ocvetVariable = "OCVET_BINARY"
)

// realHost is an installed OpenCode.
type realHost struct {
	*opencode.Generation
	binary string
}

// withHost runs a test against the OpenCode that -host names, in a network that
// has only loopback. t must be a top-level test.
func withHost(t *testing.T, test func(h realHost)) {
	t.Helper()
	generation := opencode.Named(*hostName)
	if generation == nil {
		t.Skip("needs npm; run with -host v1 or -host v2")
	}
	*hostVersion = cmp.Or(*hostVersion, generation.Version)
	if binary := os.Getenv(hostVariable); binary != "" {
		raiseLoopback(t)
		test(realHost{Generation: generation, binary: binary})
		return
	}
	runIsolated(t, hostVariable+"="+install(t, *hostName, *hostVersion))
}

// ocvetCommand returns a run of this tree's ocvet on a machine, inside withHost.
func ocvetCommand(m Machine, arguments ...string) *exec.Cmd {
	command := exec.Command(os.Getenv(ocvetVariable), arguments...)
	command.Dir = m.Cwd
	command.Env = append(m.Environ(), "PATH="+os.Getenv("PATH"))
	return command
}

// runOcvet runs a command that must succeed, and returns what it prints.
func runOcvet(t *testing.T, m Machine, h realHost, arguments ...string) []byte {
	t.Helper()
	output, err := ocvetCommand(m, append(arguments, "--host", h.Name)...).CombinedOutput()
	if err != nil {
		t.Fatalf("ocvet %q: %v\n%s", arguments, err, output)
	}
	return output
}

// install returns the binary of a release, from npm.
func install(t *testing.T, generation, version string) string {
	t.Helper()
	name := map[string]string{"v1": "opencode-linux-x64", "v2": "@opencode/cli-linux-x64"}[generation]
	cache, err := os.UserCacheDir()
	Must(t, err)
	prefix := filepath.Join(cache, "ocvet", "hosts", version)
	binary := filepath.Join(prefix, "node_modules", name, "bin", "opencode")
	if _, err := os.Stat(binary); err == nil {
		return binary
	}
	Must(t, os.MkdirAll(prefix, 0o755))
	npm := exec.Command("npm", "install", "--ignore-scripts", "--prefix", prefix, name+"@"+version)
	output, err := npm.CombinedOutput()
	if err != nil {
		t.Fatalf("npm: %v\n%s", err, output)
	}
	return binary
}

// runIsolated builds ocvet, and runs the calling test again in a network that has only loopback.
func runIsolated(t *testing.T, environment ...string) {
	t.Helper()
	ocvet := filepath.Join(t.TempDir(), "ocvet")
	Must(t, exec.Command("go", "build", "-o", ocvet, "ocvet/cmd/ocvet").Run())
	environment = append(environment, ocvetVariable+"="+ocvet)
	command := exec.Command(os.Args[0], append(os.Args[1:], "-test.run=^"+t.Name()+"$")...)
	command.Env = append(os.Environ(), environment...)
	command.Stdout = os.Stdout
	command.Stderr = os.Stderr
	command.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if os.Geteuid() != 0 {
		command.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		command.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		command.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	Must(t, command.Run())
}

func raiseLoopback(t *testing.T) {
	t.Helper()
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	Must(t, err)
	request, err := unix.NewIfreq("lo")
	Must(t, err)
	request.SetUint16(unix.IFF_UP | unix.IFF_RUNNING)
	Must(t, unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request))
	Must(t, unix.Close(socket))
}
