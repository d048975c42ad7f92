# Rules span files, and a deleted skill triggers no hook, so both always run, once.
- id: ocvet
  name: ocvet
  description: Check OpenCode configs, agents and skills.
  entry: ocvet check --tracked --allow-empty
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: ocvet-fix
  name: ocvet-fix
  description: Check OpenCode configs, agents and skills, and make the safe fixes.
  entry: ocvet check --tracked --allow-empty --fix
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
