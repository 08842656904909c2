"""Rule loading, config, running, suppression, baselines and redaction."""
