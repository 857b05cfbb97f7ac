"""Programs that the scripted agents run in the sandbox."""
