"""The one spider, `blogs`."""
