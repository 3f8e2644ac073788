"""Where queries run: spreadsheets in an embedded engine, and database servers."""
