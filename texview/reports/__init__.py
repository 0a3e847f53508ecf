"""Results as sentences, tables, pages and pictures."""
