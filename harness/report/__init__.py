"""A static site made from Inspect logs: a leaderboard, and a page for each episode."""
