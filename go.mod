module ocvet

go 1.26.0

require (
	github.com/agnivade/levenshtein v1.2.2
	github.com/gobwas/glob v1.1.0
	github.com/sergi/go-diff v1.4.5
	github.com/tailscale/hujson v0.0.0-20260727124030-b80ff77dac4f
	go.yaml.in/yaml/v4 v4.0.0
	golang.org/x/sync v0.25.0
	golang.org/x/sys v0.51.0
	mvdan.cc/sh/v3 v3.15.0
)

require github.com/stretchr/testify v1.12.1 // indirect
