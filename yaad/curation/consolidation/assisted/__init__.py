"""What a language model adds to consolidation, once the steps that need none are done.

It is asked under no lock, and all that it writes is derived, cites its sources and can be undone.
"""
