"""The team's pipeline, which the agent finds in /task/code. The builder runs it too."""
