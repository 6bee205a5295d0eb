"""The verifiers that find damage. `check` reports it, and `Save.write` refuses to add any."""
