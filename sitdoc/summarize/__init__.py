"""From a definition to the prose of its doc: what to ask, and what to trust."""
