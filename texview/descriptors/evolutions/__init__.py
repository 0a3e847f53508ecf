"""Ways to evolve an image step by step. Each yields frames."""
