# require_serial makes one process of each hook, so that the model loads once.
- id: sitdoc
  name: sitdoc
  description: Write docs for the functions that this commit changes.
  entry: sitdoc annotate --inplace --hook
  language: python
  files: &sources (?i)\.(py|[cm]?[jt]s|[jt]sx|java|go|rs|rb|php)$
  require_serial: true
  # So that withheld docs are named also when the hook passes.
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: sitdoc-check
  name: sitdoc check
  description: Fail if a changed function's doc is missing or out of date. Needs no model.
  entry: sitdoc check --hook
  language: python
  files: *sources
  require_serial: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: sitdoc-docs
  name: sitdoc docs
  description: Keep the Markdown API docs in step with the code.
  entry: sitdoc docs --hook
  args: [--out, docs/]
  language: python
  # A commit that only deletes a source file names no file, and still changes the pages.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
