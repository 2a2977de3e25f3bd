"""Run as `python -m docgraft`."""

from docgraft.cli import run

run()
