"""Subject-predicate-object triples, read off the tree."""
