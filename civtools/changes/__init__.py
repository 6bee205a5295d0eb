"""The result of any diff, between saves or other states, and its view."""
