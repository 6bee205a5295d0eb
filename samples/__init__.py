"""Sample games and the scripts that generate them. Installed as `civsamples`."""
