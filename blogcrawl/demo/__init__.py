"""A generated blogosphere with known posts, and a server for it: for the demo and benchmarks."""
