"""Finding stored posts: by their words, and by what they are related to."""
