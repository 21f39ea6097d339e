"""What the code has outrun: verdicts on anchors, the spread of doubt, and the marks."""
