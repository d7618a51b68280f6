"""What a page says about the rest of its site: paging, archives, sitemaps and blogrolls."""
