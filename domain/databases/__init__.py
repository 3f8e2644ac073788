"""A business's tables: how their cells are read, which queries may run, and how rows are said."""
