"""Bring branches and pull requests in line with the base and the reviewers' decisions."""
