"""The concordance. A view says what one person may see, an index holds just that, and a query picks from it.

What a view hides never enters its index, so no search, filter or order can give it away.
"""
