"""What stands beside the map. Each panel is a list of blocks, which the front end only draws."""
