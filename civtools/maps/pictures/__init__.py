"""The map's art, and the pictures that Pillow draws with it.

`art`, `shapes` and `palette` also serve the pages and the terminal, so they import no Pillow.
"""
