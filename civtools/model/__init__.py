"""A save as typed objects and as a tree of paths, and the loading and writing of its files."""
