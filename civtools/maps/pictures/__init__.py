"""The map's art, and the pictures that Pillow draws with it.

The viewer also uses `art`, `unit_art`, `shapes` and `badges`, so those must not import Pillow.
"""
