"""All of hotstove's SQL. It is written to run on both SQLite and PostgreSQL."""
