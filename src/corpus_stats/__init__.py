"""Which shortcuts does a sentence-pair corpus teach, and which models learned them?"""
