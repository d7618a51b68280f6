"""The files around the opinion models: corpora and texts to read, and models to load and save."""
