"""The E1 brief: its model and its readers."""
