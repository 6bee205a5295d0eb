"""Predicting which captures would start a civil war."""
