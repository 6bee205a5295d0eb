"""The editor: its request handler, its two hosts, its panels and its front end."""
