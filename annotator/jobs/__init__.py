"""Background work. A job's `kind` names a module here that has:

run(attempt)          does the work, and is safe to repeat after a crash
clean_up(job)         optional; removes an ended job's half-done work, but keeps what a retry would read
discard_inputs(job)   optional; removes that too, such as an upload, once the job is done or too old to retry

Each kind has its own lanes in a worker, so no kind waits for another. If a job's `arguments` hold a
`next_url`, its page goes there once it is done.
"""
