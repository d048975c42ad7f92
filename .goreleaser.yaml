version: 2
project_name: ocvet

builds:
  - main: ./cmd/ocvet
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, CHANGELOG.md, ocvet.schema.json, docs/**/*.md, docs/*.md, examples/policy.jsonc]

checksum:
  name_template: checksums.txt

changelog:
  disable: true
