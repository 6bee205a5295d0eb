"""Finding the peers, states and ticks in folders, logs, zips and journals."""
