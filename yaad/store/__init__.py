"""The journal, and the disposable cache: graph, search index and code index."""
