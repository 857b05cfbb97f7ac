"""The team's code, which the agent finds in /task/code. The builder and grader use it too."""
