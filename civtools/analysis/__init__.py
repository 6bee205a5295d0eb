"""Questions about saves. Nothing here changes the save that it is given."""
