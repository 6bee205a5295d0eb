"""The editor's page: its template, its style sheet and its scripts."""
