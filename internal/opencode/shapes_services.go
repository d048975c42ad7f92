package opencode

import (
	. "ocvet/internal/schema"
	"ocvet/internal/source"
)

func port() *Shape { return Range("a port from 1 to 65535", 1, 65535) }

func serverTimeouts() *Shape {
	return Object(Fields{"startup": Positive, "catalog": Positive, "execution": Positive})
}

// server is an MCP server with the fields and the OAuth client of one dialect.
func server(fields, client Fields) *Shape {
	hints := Hints{
		"env": "environment", "args": "command", "enabled": "disabled", "disabled": "enabled",
		"disable": "enabled", "serverUrl": "url", "httpUrl": "url",
	}
	local := Object(Fields{
		"type": Words("local"), "command": Texts.Like(`a list such as ["npx", "-y", "name"]`),
		"cwd": Text, "environment": Map(Text), "codemode": Bool,
	}, "type", "command")
	remote := Object(Fields{
		"type": Words("remote"), "url": Text,
		"headers": Map(Text), "oauth": Either(False, Object(client)), "codemode": Bool,
	}, "type", "url")
	// Another tool's type, such as stdio or http, says less than having a command or an address does.
	return Pick(func(n *source.Node) *Shape {
		kind := n.Get("type").Str()
		hasAddress := hasAny(n, []string{"url", "serverUrl", "httpUrl"})
		if kind == "remote" || kind != "local" && hasAddress && n.Get("command") == nil {
			return remote.With(fields).Hinting(hints)
		}
		return local.With(fields).Hinting(hints)
	})
}

func legacyServer() *Shape {
	return server(
		Fields{"enabled": Bool, "timeout": Positive},
		Fields{"clientId": Text, "clientSecret": Text, "scope": Text, "callbackPort": port(), "redirectUri": Text},
	)
}

// nativeServer has the shapes given for two keys. That of "enabled" is nil where it is not read.
func nativeServer(enabled, timeout *Shape) *Shape {
	return server(
		Fields{
			"enabled": enabled, "disabled": Bool, "timeout": timeout,
			"protocol": Words("legacy", "auto", "2026-07-28"),
		},
		Fields{
			"client_id": Text, "client_secret": Text, "scope": Text, "callback_port": port(), "redirect_uri": Text,
			"auth_server_metadata_url": Text,
		},
	)
}

func legacyModel() *Shape {
	cost := Object(Fields{"input": Number, "output": Number, "cache_read": Number, "cache_write": Number},
		"input", "output")
	modalities := List(Words("text", "audio", "image", "video", "pdf"))
	return Object(Fields{
		"id": Text, "name": Text, "family": Text, "release_date": Text, "experimental": Bool,
		"attachment": Bool, "reasoning": Bool, "reasoning_options": Any, "temperature": Bool, "tool_call": Bool,
		"options": Map(Any), "headers": Map(Text),

		"interleaved": Either(Bool, Text, Object(Fields{"field": Text}, "field")),
		"cost":        cost.With(Fields{"context_over_200k": cost}),
		"limit":       Object(Fields{"context": Number, "input": Number, "output": Number}, "context", "output"),
		"modalities":  Object(Fields{"input": modalities, "output": modalities}),
		"status":      Words("alpha", "beta", "deprecated", "active"),
		"provider":    Object(Fields{"npm": Text, "api": Text}),
		"variants":    Map(Object(Fields{"disabled": Bool}).Rest(Any)),
	}).Hinting(Hints{
		"contextWindow": "limit.context", "context_window": "limit.context", "contextLength": "limit.context",
		"context_length": "limit.context", "maxTokens": "limit.output", "max_tokens": "limit.output",
	})
}

// legacyProvider is a provider whose options have some more fields, or other ones.
func legacyProvider(moreOptions Fields) *Shape {
	timeout := Either(Positive, False)
	options := Object(Fields{
		"apiKey": Text, "baseURL": Text, "enterpriseUrl": Text, "setCacheKey": Bool,
		"timeout": timeout, "headerTimeout": timeout, "chunkTimeout": timeout,
	}).Rest(Any)
	return Object(Fields{
		"api": Text, "name": Text, "env": Texts, "id": Text, "npm": Text, "whitelist": Texts, "blacklist": Texts,
		"options": options.With(moreOptions), "models": Map(legacyModel()),
	}).Hinting(Hints{
		"apiKey": "options.apiKey", "api_key": "options.apiKey", "baseURL": "options.baseURL",
		"headers": "options.headers",
	})
}
