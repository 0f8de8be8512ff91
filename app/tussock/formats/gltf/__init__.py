"""glTF 2.0: reading what exporters write, and writing GLB files."""
