"""How does one corpus, or one version of it, differ from another? `compare` asks."""
