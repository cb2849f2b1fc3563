"""Plumbing that knows nothing of learning: files, child processes, threads and progress."""
