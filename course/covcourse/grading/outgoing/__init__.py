"""What goes out: uploads, spreadsheets, pages and the summary."""
