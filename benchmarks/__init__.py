"""Timings, each beside a peer in the same run. docs/performance.md gives the method."""
