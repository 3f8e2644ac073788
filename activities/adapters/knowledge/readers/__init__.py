"""One reader for each kind of file. Each is imported, with its library, only when such a file comes."""
