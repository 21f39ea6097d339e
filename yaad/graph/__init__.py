"""Journal and checkout become the search index and the graph; typed reads of both."""
