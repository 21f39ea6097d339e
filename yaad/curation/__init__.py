"""Making the memory better over time: review, expiry, consolidation, skills and topics."""
