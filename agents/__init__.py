"""The agent loop, its shell tool, and scripts that act as agents."""
