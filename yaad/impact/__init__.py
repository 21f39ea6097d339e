"""What a change reaches, and why some code is as it is."""
