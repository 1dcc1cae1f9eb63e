"""Times every command beside its peers, as whole processes."""
