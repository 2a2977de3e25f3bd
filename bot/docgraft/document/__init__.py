"""The living document: its blocks, its sections, and what it states about itself."""
