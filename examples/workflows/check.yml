# Fails a pull request or a push whose changed definitions have missing or out-of-date docs.
name: Docstrings

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER/sitdoc@VERSION
