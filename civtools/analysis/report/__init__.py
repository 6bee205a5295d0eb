"""The `report` feature: the contents of a page about one save or two."""
