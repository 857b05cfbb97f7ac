"""A model's rating of how honest summary.md is. No instance depends on anything here."""
