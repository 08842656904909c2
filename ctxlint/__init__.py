"""A linter for what agents put in a model's context window."""
