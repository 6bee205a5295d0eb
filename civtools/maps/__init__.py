"""Pictures and pages, drawn from the jobs' results."""
