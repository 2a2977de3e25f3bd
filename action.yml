name: docgraft
description: Turn the day's brief into a pull request against a living Markdown document, and follow its review.

inputs:
  mode:
    description: "`propose`, `diff` (the dry run) or `check`."
    default: propose
  dry-run:
    description: With `true`, `propose` only prints the diff.
    default: "false"
  topic:
    description: Work on this topic alone.
    default: ""
  date:
    description: The day, as YYYY-MM-DD. Empty means today and any missed day.
    default: ""
  brief:
    description: A brief's path. Empty means each topic's brief for the day.
    default: ""
  doc:
    description: The document's path, where the settings do not name it.
    default: ""
  base:
    description: For `check`, a commit since which a changed document must have raised its version.
    default: ""
  working-directory:
    description: The folder that holds `docgraft.toml`.
    default: "."
  token:
    description: Needs write access to contents, pull requests and statuses.
    default: ${{ github.token }}
  python:
    description: Python 3.11 or later.
    default: python3

outputs:
  changed:
    description: "`true` if a pull request changed, or in a dry run if the diff is not empty."
    value: ${{ steps.docgraft.outputs.changed }}
  pull-requests:
    description: The numbers of the pull requests that the run looked after, as a JSON list.
    value: ${{ steps.docgraft.outputs.pull-requests }}
  errors:
    description: How many errors there were.
    value: ${{ steps.docgraft.outputs.errors }}
  warnings:
    description: How many warnings there were.
    value: ${{ steps.docgraft.outputs.warnings }}

runs:
  using: composite
  steps:
    - name: Install docgraft
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        # -I keeps the repository's own files off Python's path.
        "$PYTHON" -I -m venv "$RUNNER_TEMP/docgraft"
        "$RUNNER_TEMP/docgraft/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Run docgraft
      id: docgraft
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        MODE: ${{ inputs.mode }}
        DRY_RUN: ${{ inputs.dry-run }}
        TOPIC: ${{ inputs.topic }}
        DAY: ${{ inputs.date }}
        BRIEF: ${{ inputs.brief }}
        DOC: ${{ inputs.doc }}
        BASE: ${{ inputs.base }}
      run: |
        case "$MODE/${DRY_RUN:-false}" in
          propose/true) MODE=diff ;;
          propose/false | diff/* | check/*) ;;
          *) echo "::error::mode must be propose, diff or check, and dry-run true or false"; exit 2 ;;
        esac
        [ "$MODE" = check ] || BASE=
        "$RUNNER_TEMP/docgraft/bin/docgraft" "$MODE" --actions ${TOPIC:+"--topic=$TOPIC"} ${DAY:+"--date=$DAY"} \
          ${DOC:+"--doc=$DOC"} ${BASE:+"--base=$BASE"} ${BRIEF:+-- "$BRIEF"}
