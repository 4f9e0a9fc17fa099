"""Flags learners' choices within a closed class of forms, from native usage and teachers' corrections.

Nothing here knows which class it is. The caller finds the slots and describes them.
"""
