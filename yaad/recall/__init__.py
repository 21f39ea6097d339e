"""Finding memories and code: intent, four paths, fusion and the rerank."""
