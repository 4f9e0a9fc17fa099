from concurrent.futures import ThreadPoolExecutor, wait

from django.db import connection, transaction


def overlapping(first, second):
    """Gives the result of `second`, which starts when `first` has written and is yet to commit."""
    if connection.vendor == "sqlite":  # one writer at a time, and the test database is in memory
        first()
        return second()

    def on_own_connection():
        try:
            return second()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, transaction.atomic(), connection.cursor() as cursor:
        first()
        later = pool.submit(on_own_connection)
        while not wait([later], timeout=0.02).done:
            if cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone():
                break
    return later.result()
