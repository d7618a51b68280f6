"""Reading the pages of one blog together, so that each is understood through the others."""
