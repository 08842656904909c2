"""Request bodies. Gateways and frameworks mix the dialects, so each file here reads one part in all of them."""
