package inventory

import (
	"net/netip"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/words"
)

// This file lists where a config takes instructions from, and with whom it shares sessions.

func (l *lister) remoteSources() {
	seen := map[string]bool{}
	for _, list := range l.each("instructions", "skills") {
		for value := range list.All() {
			text := written(value)
			// A placeholder at the start may turn out to be an address.
			mayBeAddress := words.HasAnyPrefix(text, "http://", "https://") || value.Is(source.Opaque) ||
				value.Substituted && strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "{env:HOME}")
			if mayBeAddress && !seen[list.Name()+text] {
				seen[list.Name()+text] = true
				l.addValue(Instructions, list.Name(), value)
			}
		}
	}
	references := l.named(Instructions, l.setting("reference", "references"))
	for _, name := range sortedKeys(references) {
		l.reference(name, references[name].last())
	}
}

// reference lists a repository that OpenCode clones for the model to read.
func (l *lister) reference(name string, reference *source.Node) {
	repository := reference
	if reference.Is(source.Object) {
		repository = reference.Get("repository")
	}
	if repository == nil || words.HasAnyPrefix(written(repository), ".", "/", "~") {
		return
	}
	value := written(repository)
	if branch := reference.Get("branch"); branch != nil {
		value += "#" + written(branch)
	}
	l.add(Instructions, name, value, repository.Span).Downloads = []Download{gitRepository(value)}
}

func (l *lister) sharing() {
	share, autoshare := l.setting("share").last(), l.setting("autoshare").last()
	switch {
	case share != nil && (share.Text != "disabled" || share.Unknown) && share.Text != "manual":
		l.addValue(Share, "share", share).target = written(share)
	case share == nil && autoshare != nil && (autoshare.IsTrue() || autoshare.Unknown):
		l.add(Share, "share", "auto", autoshare.Span)
	}
	if address := l.setting("enterprise").get("url").last(); address != nil {
		l.addValue(Share, "enterprise.url", address)
	}
	server := l.setting("server")
	if hostname := server.get("hostname").last(); hostname != nil && !isLoopback(written(hostname)) {
		l.addValue(Share, "server.hostname", hostname)
	}
	// Announcing the server makes it listen on every interface.
	if mdns := server.get("mdns").last(); mdns != nil && (mdns.IsTrue() || mdns.Unknown) {
		l.add(Share, "server.mdns", "mdns", mdns.Span)
	}
	for _, origin := range server.get("cors").last().Elements() {
		l.addValue(Share, "server.cors", origin)
	}
}

func isLoopback(hostname string) bool {
	address, err := netip.ParseAddr(hostname)
	return hostname == "localhost" || err == nil && address.IsLoopback()
}
