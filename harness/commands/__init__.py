"""The subcommands of `signoff`, one to a module."""
