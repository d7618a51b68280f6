"""The item pipelines, in order: extraction, HITS, label, store. Only records get past them."""
