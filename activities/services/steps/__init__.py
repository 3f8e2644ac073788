"""Making the calls that steps ask for, each exactly once."""
