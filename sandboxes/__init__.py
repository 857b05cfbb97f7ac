"""The `signoff` sandbox provider for Inspect. Imports nothing else of the project."""
