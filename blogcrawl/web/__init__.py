"""The browser interface: pages rendered on the server, with a little script of their own."""
