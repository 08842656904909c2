"""Request bodies. Gateways and frameworks mix the dialects, so each file reads one part in them all."""
