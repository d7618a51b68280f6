"""Scouting and harvesting one site, as generators that ask for pages and do no I/O themselves."""
