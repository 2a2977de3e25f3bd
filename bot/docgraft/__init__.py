"""A Git-native patch bot for living Markdown documents."""
