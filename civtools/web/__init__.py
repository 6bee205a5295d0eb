"""The editor: requests to jobs, its two hosts, and the front end."""
