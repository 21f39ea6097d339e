"""Reading: recall over four paths, impact and the brief."""
