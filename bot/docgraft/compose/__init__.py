"""From the day's notes to the contents of a brief, and from a title to a section."""
