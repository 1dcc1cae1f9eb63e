# Fails while the committed API reference is out of date, and offers the update as a patch.
name: API reference

on:
  pull_request:
  # A run on the default branch caches the model for all the others.
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  docs:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - id: sitdoc
        uses: OWNER/sitdoc@VERSION
        with:
          mode: docs
          paths: src
          out: docs/api
      - name: Ask for the update
        if: steps.sitdoc.outputs.changed == 'true'
        run: |
          echo "::error::The API reference is out of date. Apply the sitdoc-docs patch."
          exit 1
