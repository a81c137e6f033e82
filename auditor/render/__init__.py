"""Step 3: turn reports into strings. Nothing here prints."""
