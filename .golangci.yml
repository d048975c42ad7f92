version: "2"

run:
  build-tags: [bench]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - lll
    - misspell
    - modernize
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    gocritic:
      # It finds a call that hides in the header of an if or a switch.
      enabled-checks: [initClause]
    lll:
      line-length: 120
    misspell:
      # It is the name of a program.
      ignore-rules: [mosquitto]
    modernize:
      # It fires on loops of two or three turns, where += reads better.
      disable: [stringsbuilder]
    staticcheck:
      # The tables of shapes read as a small language.
      dot-import-whitelist: [ocvet/internal/schema]
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments: [{ allowedPackages: [ocvet/internal/schema] }]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [ocvet]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
