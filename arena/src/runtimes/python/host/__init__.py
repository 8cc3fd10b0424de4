"""What runs in a worker beside a strategy in Python. The arena loads it as `arena_host`."""
