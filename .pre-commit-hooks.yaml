# Rules span files, and a deleted skill triggers no hook, so both always run, once.
- id: ocvet
  name: ocvet
  description: Check OpenCode configs, agents and skills.
  entry: ocvet check --allow-empty
  language: golang
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: 3.0.0

- id: ocvet-fix
  name: ocvet-fix
  description: Check OpenCode configs, agents and skills, and make the safe fixes.
  entry: ocvet check --allow-empty --fix
  language: golang
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: 3.0.0
