"""Journal and checkout become the graph; the checkout decides what is fresh."""
