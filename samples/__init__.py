"""Small games made by the scripts here. Installed as `civsamples`, for `civtools samples`."""
