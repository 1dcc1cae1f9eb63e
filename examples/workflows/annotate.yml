# Writes docs for the changed definitions, and offers them as a patch on the run's page.
name: Suggest docstrings

on:
  pull_request:
  # A run on the default branch caches the model for all the others.
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  annotate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - id: sitdoc
        uses: OWNER/sitdoc@VERSION
        with:
          mode: annotate
          args: --sync
      - name: Show the patch
        if: steps.sitdoc.outputs.changed == 'true'
        run: git diff --stat
