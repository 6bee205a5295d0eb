"""Pages in one HTML file: a report on one save or two, and a timeline."""
