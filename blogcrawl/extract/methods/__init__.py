"""The six methods: feed, rule, generator, date, iepad and structure."""

METHODS = ("feed", "rule", "generator", "date", "iepad", "structure")
