"""Turns a scenario into an Inspect task, and holds the `signoff` command."""
