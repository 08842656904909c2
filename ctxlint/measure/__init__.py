"""Tokens, sections, cache replay and cost."""
