"""The torus, the things in it, the spatial index and map making."""
