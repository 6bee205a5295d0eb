"""The panels beside the map. Each function gathers the data for a file of `web/templates/`."""
