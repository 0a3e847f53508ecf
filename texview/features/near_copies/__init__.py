"""Finding images that show the same pixels: `sketch` each one, then `search`."""
