name: ocvet
description: Check OpenCode configs, and show what a pull request lets agents do.

inputs:
  path:
    description: The folder to check.
    default: .
  fail-on:
    description: The level that fails the step. One of error, warning, note or never.
    default: warning
  host:
    description: OpenCode's generation. One of v1, v2 or auto.
    default: auto
  global:
    description: A global folder to stack the projects on, such as a checkout of the team's config.
    default: ""
  policy:
    description: Policy files, one a line. On a pull request, one inside the repository is read from the base revision.
    default: ""
  sarif-file:
    description: Where to write SARIF. By default it goes to the runner's temporary folder.
    default: ""
  category:
    description: The category of the upload. By default it is ocvet, then ocvet-2 for the job's second run, and so on.
    default: ""
  upload-sarif:
    description: Whether to upload the SARIF to code scanning, which needs the right to write security events.
    default: "false"

outputs:
  errors:
    description: The number of errors.
    value: ${{ steps.check.outputs.errors }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.check.outputs.warnings }}
  notes:
    description: The number of notes.
    value: ${{ steps.check.outputs.notes }}
  widened:
    description: Whether the pull request widens access, or may.
    value: ${{ steps.check.outputs.widened }}
  sarif-file:
    description: The path of the SARIF file.
    value: ${{ steps.check.outputs.sarif-file }}
  category:
    description: The category to upload it in.
    value: ${{ steps.check.outputs.category }}

runs:
  using: composite
  steps:
    # hashFiles sees only the workspace, so the key is worked out here.
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find . -type f \( -name '*.go' -o -name '*.txt' -o -name go.mod -o -name go.sum \) -print0 | LC_ALL=C sort -z | xargs -0 cat | git hash-object --stdin)
        echo "key=ocvet-$RUNNER_OS-$RUNNER_ARCH-$hash" >> "$GITHUB_OUTPUT"
        echo "go=$(command -v go || true)" >> "$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/ocvet-bin
        key: ${{ steps.source.outputs.key }}

    # setup-go changes the caller's later steps, so it runs only where there is no Go.
    - if: steps.cache.outputs.cache-hit != 'true' && steps.source.outputs.go == ''
      uses: actions/setup-go@v7
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOTOOLCHAIN: auto
        GOWORK: "off"
        GOOS: ""
        GOARCH: ""
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/ocvet-bin/" ./cmd/ocvet

    # Saved now, since a job that fails on its findings would save nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/ocvet-bin
        key: ${{ steps.source.outputs.key }}

    - id: check
      shell: bash
      env:
        OCVET_PATH: ${{ inputs.path }}
        OCVET_FAIL_ON: ${{ inputs.fail-on }}
        OCVET_HOST: ${{ inputs.host }}
        OCVET_GLOBAL: ${{ inputs.global }}
        OCVET_POLICY: ${{ inputs.policy }}
        OCVET_SARIF_FILE: ${{ inputs.sarif-file }}
        OCVET_CATEGORY: ${{ inputs.category }}
        OCVET_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
      run: '"$RUNNER_TEMP/ocvet-bin/ocvet" github-action'

    - if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.check.outputs.sarif-file != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        category: ${{ steps.check.outputs.category }}
