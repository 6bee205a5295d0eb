"""The tree of paths over a save, such as `civs.Greeks.treasury`."""
