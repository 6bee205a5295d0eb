"""Peers that compare their checksums over a network while they play."""
