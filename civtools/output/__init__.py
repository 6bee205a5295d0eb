"""The document model that every result is presented in, and its renderers."""
