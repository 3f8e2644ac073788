"""The overview, the report by team and operator, and the files exported from them."""
