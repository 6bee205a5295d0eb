"""The interactive map that the report, the timeline and the editor share."""
