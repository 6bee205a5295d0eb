"""A game's past, as its log and its traces tell it."""
