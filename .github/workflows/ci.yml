name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: Linters and tests
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.11"
      - run: .ci/lint
      - run: .ci/test

  action:
    name: The action, as a dry run on the fixtures
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: docgraft
        uses: ./ # zizmor: ignore[self-repository] act and actionlint do not know the form $/ that it asks for
        with:
          dry-run: true
          date: "2026-03-03"
          working-directory: fixtures
          token: ""
      - name: The diff is not empty
        env:
          CHANGED: ${{ steps.docgraft.outputs.changed }}
        run: test "$CHANGED" = true
