"""Link analysis: HITS over blogs, and over the posts around one post."""
