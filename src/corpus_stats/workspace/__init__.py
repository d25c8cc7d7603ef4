"""Content keys, atomic writes, manifests and the one DuckDB gateway."""
