package lsp

import (
	"slices"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"ocvet/internal/workspace"
)

// This file follows changes on the disk: through the client where it can watch, else by reading again.

// forgetDisk has every project read anew before it is next used.
func (s *server) forgetDisk() {
	for _, p := range s.projects {
		p.read = false
	}
}

// askToWatch asks for every file, since any can be linked to or named in a placeholder.
func (s *server) askToWatch() {
	if !s.clientWatches {
		return
	}
	options, err := protocol.Marshal(&protocol.DidChangeWatchedFilesRegistrationOptions{
		Watchers: []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern("**/*")}},
	})
	s.failIf(err)
	params, err := protocol.Marshal(&protocol.RegistrationParams{
		Registrations: []protocol.Registration{
			{ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: options},
		},
	})
	s.failIf(err)
	s.send(jsonrpc2.NewCall(jsonrpc2.NewStringID("watch"), protocol.MethodClientRegisterCapability, params))
}

func (s *server) isWatched(p *project) bool {
	holdsProject := func(folder string) bool { return workspace.Holds(folder, p.root) }
	return s.clientWatches && !p.live && slices.ContainsFunc(s.folders, holdsProject)
}

const (
	shortestPause = 2 * time.Second
	// pausePerCost keeps reading again to a hundredth of a core, however large the projects are.
	pausePerCost = 100
)

func (s *server) nextPoll() time.Time {
	return s.polled.Add(max(shortestPause, pausePerCost*s.pollCost))
}

// poll reads again the projects that the client does not watch.
func (s *server) poll() {
	s.polled = time.Now()
	for _, p := range s.projects {
		p.read = p.read && s.isWatched(p)
	}
	s.unpublished = true
	s.publish()
	s.pollCost = time.Since(s.polled)
}
