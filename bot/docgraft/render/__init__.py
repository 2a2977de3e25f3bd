"""Values to text: diffs, reports, commit messages, descriptions and briefs."""
