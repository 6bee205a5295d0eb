"""The one map that the report, the timeline and the editor share."""
