"""Pictures and web pages: the map's art, the PNG and GIF, and the browser's viewer."""
