"""What a deployment overrides. SCRAPY_PROJECT picks one of these by its name in scrapy.cfg."""
