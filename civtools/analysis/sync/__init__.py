"""The `sync` commands: the desync finder, with Civilization's saves as one more format."""
