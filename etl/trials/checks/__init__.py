"""Whether a unit means after a change what it meant before: by text, objects and names."""
