package opencode

import (
	"path/filepath"
	"strings"

	"ocvet/internal/workspace"
)

// ConfigFolder is a folder that OpenCode searches for agents, commands, skills, plugins and tools.
type ConfigFolder struct {
	Dir workspace.Entry
	// Project is set for a project's .opencode.
	Project bool
}

// origin says how OpenCode came by a file.
type origin uint8

const (
	fromFolder origin = iota
	// fromPathVariable is the file that $OPENCODE_CONFIG names.
	fromPathVariable
	// fromTextVariable is the text of $OPENCODE_CONFIG_CONTENT.
	fromTextVariable
	// fromPermissionVariable is the text of $OPENCODE_PERMISSION, made into a config.
	fromPermissionVariable
	// fromDeviceProfile is the preferences that an administrator installs on a Mac.
	fromDeviceProfile
)

// file is something that OpenCode reads as a layer.
type file struct {
	workspace.Entry
	folder workspace.Entry
	kind   FileKind
	origin origin
	// id is set for a Markdown file, and inline for text from the environment.
	id, inline string
}

// finder looks for OpenCode's files along a search path.
type finder struct {
	*workspace.SearchPath
	*Loader
}

func present(e workspace.Entry) bool {
	return e.Kind != workspace.Missing && e.Kind != workspace.Ignored
}

// flag reads a switch in the environment.
func (f finder) flag(name string) bool {
	value := strings.ToLower(f.Getenv(name))
	return value == "1" || value == "true"
}

// globalFolders make up V2's global folder, which a variable can replace. The
// sidecar is there on both generations.
func (f finder) globalFolders() []workspace.Entry {
	if dir := f.Getenv("OPENCODE_CONFIG_DIR"); dir != "" {
		return []workspace.Entry{f.fromStart(dir)}
	}
	return f.Globals
}

// fromStart finds a path as OpenCode does, from the folder that it starts in.
func (f finder) fromStart(path string) workspace.Entry {
	if start, known := f.Start(); known && path != "" {
		return f.tree.Find(start, path)
	}
	return workspace.Entry{}
}

// fromHome finds a path that may start with ~/.
func (f finder) fromHome(path string) workspace.Entry {
	rest, inHome := strings.CutPrefix(path, "~/")
	if !inHome {
		return f.fromStart(path)
	}
	for _, home := range f.Homes {
		if e := f.tree.Find(home, rest); present(e) {
			return e
		}
	}
	return workspace.Entry{}
}

// configsIn lists the config files of a folder, after any that are named.
func (f finder) configsIn(dir workspace.Entry, first ...string) []file {
	if dir.Kind == workspace.Unknown {
		return []file{{Entry: dir, folder: dir}}
	}
	var files []file
	for _, name := range append(first, workspace.ConfigNames...) {
		if e := f.tree.Child(dir, name); present(e) && e.Kind != workspace.Dir {
			files = append(files, file{Entry: e, folder: dir})
		}
	}
	return files
}

func (f finder) namedConfig() []file {
	e := f.fromStart(f.Getenv("OPENCODE_CONFIG"))
	if !present(e) {
		return nil
	}
	return []file{{Entry: e, folder: workspace.At(filepath.Dir(e.Path)), origin: fromPathVariable}}
}

func (f finder) inlineConfig() []file {
	text := f.Getenv("OPENCODE_CONFIG_CONTENT")
	if text == "" {
		return nil
	}
	start, _ := f.Start() // the live view always has one
	variable := workspace.Entry{Path: "$OPENCODE_CONFIG_CONTENT"}
	return []file{{Entry: variable, folder: start, origin: fromTextVariable, inline: text}}
}

// managedPreferences lists the profile of a managed Mac, which both generations read last.
func (f finder) managedPreferences() []file {
	library, onMac := strings.CutSuffix(filepath.ToSlash(f.System.Path), "/Application Support/opencode")
	if !onMac {
		return nil
	}
	for _, user := range []string{filepath.Base(f.Home), ""} {
		e := workspace.At(filepath.Join(library, "Managed Preferences", user, "ai.opencode.managed.plist"))
		if present(e) {
			return []file{{Entry: e, origin: fromDeviceProfile}}
		}
	}
	return nil
}
