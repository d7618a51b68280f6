from blogcrawl.extract.page.shapes import shape_of

__all__ = ["shape_of"]
