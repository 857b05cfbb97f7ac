"""Inspect's entry point. It runs before every eval, whoever's task it is, so it loads no torch."""

import signoff.sandboxes.provider  # noqa: F401
