"""What is counted for the overview and the report, over which days, and how a lead is exported."""
