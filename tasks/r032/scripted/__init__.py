"""Programs that the scripted agents of R032 run in the sandbox."""
