"""The slow stream: turns what the journal has gained into knowledge. No step retires a person's word."""
