"""A whole save as readable JSON, which can be imported byte for byte."""
