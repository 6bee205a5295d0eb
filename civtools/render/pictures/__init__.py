"""The world, drawn with our own shapes and colours."""
