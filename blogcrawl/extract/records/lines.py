from blogcrawl.extract.page.lines import Line, TextRun, lines_in, order_of

__all__ = ["Line", "TextRun", "lines_in", "order_of"]
