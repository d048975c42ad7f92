package inventory

import (
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/secrets"
	"ocvet/internal/words"
)

// Origin is where a download comes from, which decides how it is pinned.
type Origin uint8

// The origins.
const (
	NPM Origin = iota
	Python
	PythonGit
	Image
	GoModule
	Git
)

// Download is code that is fetched by name when it is needed.
type Download struct {
	Origin Origin
	// Name is the package, image or repository without its version. It is safe to show.
	Name string
	// Pinned is set if the name is given with a version that cannot move.
	Pinned bool

	// alias is the NAME@ under which something else is fetched, and aliased is what follows it.
	alias, aliased string
}

var (
	pythonVersion = lazy.Regexp(`^(===?|@)\s*v?\d[\w.+!-]*$`)
	imageDigest   = lazy.Regexp(`@sha256:[0-9a-f]{64}$`)
	// A tag or a branch can be moved, so only a commit pins a repository.
	commit = lazy.Regexp(`^[0-9a-f]{7,64}$`)
)

// isExactVersion reports whether a version is like 1.2.3, v1.2.3 or 1.2.3-beta. Most
// setups come here, so it compiles no pattern.
func isExactVersion(version string) bool {
	if words.HasAnyPrefix(version, "=", "v") {
		version = version[1:]
	}
	release := version
	if at := strings.IndexAny(version, "-+"); at >= 0 && at < len(version)-1 {
		release = version[:at]
	}
	numbers := strings.Split(release, ".")
	isNoNumber := func(text string) bool { return text == "" || strings.Trim(text, "0123456789") != "" }
	isRange := strings.ContainsAny(version, " \t\r\n|<>=^~*")
	return len(numbers) == 3 && !slices.ContainsFunc(numbers, isNoNumber) && !isRange
}

func isGitSpec(spec string) bool {
	isShorthand := !strings.HasPrefix(spec, "@") && strings.Contains(strings.Split(spec, "@")[0], "/")
	return isShorthand || words.HasAnyPrefix(spec, "git+", "git:", "git@", "github:", "gitlab:", "bitbucket:")
}

// npmPackage reads NAME, NAME@VERSION, NAME@npm:OTHER or a git URL.
func npmPackage(spec string) Download {
	isForDeno := words.HasAnyPrefix(spec, "npm:", "jsr:")
	spec = strings.TrimPrefix(strings.TrimPrefix(spec, "npm:"), "jsr:")
	if isGitSpec(spec) {
		return gitRepository(spec)
	}
	name, version := spec, ""
	if at := strings.IndexByte(spec[min(1, len(spec)):], '@'); at >= 0 {
		name, version = spec[:at+1], spec[at+2:]
	}
	if number, _, _ := strings.Cut(version, "/"); isForDeno && isExactVersion(number) { // a module's path may follow
		version = number
	}
	download := Download{Origin: NPM, Pinned: isExactVersion(version)}
	if strings.ContainsAny(version, ":/") {
		download = npmPackage(version)
		download.alias = name + "@"
		download.aliased = version
	}
	download.Name = secrets.MaskLine(name)
	return download
}

// gitRepository reads URL#REVISION.
func gitRepository(spec string) Download {
	address, revision, _ := strings.Cut(spec, "#")
	return Download{Origin: Git, Name: secrets.MaskLine(address), Pinned: commit().MatchString(revision)}
}

// pythonPackage reads NAME, NAME==VERSION, NAME@VERSION or git+URL@REVISION.
func pythonPackage(spec string) Download {
	if at := strings.Index(spec, "git+"); at >= 0 {
		address, _, _ := strings.Cut(spec[at:], "#") // what follows names a part of the repository
		revision := address[max(strings.LastIndexAny(address, "@/"), 0):]
		name := address
		if strings.HasPrefix(revision, "@") {
			name = strings.TrimSuffix(address, revision)
		}
		pinned := name != address && commit().MatchString(revision[1:])
		return Download{Origin: PythonGit, Name: secrets.MaskLine(name), Pinned: pinned}
	}
	name := spec
	if at := strings.IndexAny(spec, "=@<>~! "); at >= 0 {
		name = spec[:at]
	}
	pinned := pythonVersion().MatchString(strings.TrimSpace(spec[len(name):]))
	return Download{Origin: Python, Name: secrets.MaskLine(name), Pinned: pinned}
}

// image reads NAME, NAME:TAG or NAME@DIGEST. A tag can be moved, so it pins nothing.
func image(spec string) Download {
	name, _, _ := strings.Cut(spec, "@")
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
		name = name[:colon]
	}
	return Download{Origin: Image, Name: secrets.MaskLine(name), Pinned: imageDigest().MatchString(spec)}
}

// goModule reads PATH@VERSION. Without a version, the project's go.mod has one.
func goModule(spec string) Download {
	name, version, versioned := strings.Cut(spec, "@")
	pinned := !versioned || isExactVersion(version) || commit().MatchString(version)
	return Download{Origin: GoModule, Name: secrets.MaskLine(name), Pinned: pinned}
}
