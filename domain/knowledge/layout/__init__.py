"""From words at their places on pages, which is all that a PDF keeps, to headings, paragraphs and rows."""
