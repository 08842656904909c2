"""Pure functions from a measured thread and options to hits.

A detector is a module or package here with an `Options` struct and a `detect(thread, options)` generator.
A rule names it in its YAML file; nothing else registers it.
"""
