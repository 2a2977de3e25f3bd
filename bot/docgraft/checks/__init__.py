"""Findings about briefs and documents."""
