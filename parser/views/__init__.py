"""Trees for people to read: in the terminal, as SVG and as HTML."""
