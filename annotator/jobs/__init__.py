"""Background work. A job's `kind` names a module here that has:

run(attempt)      does the work, and is safe to repeat after a crash
clean_up(job)     optional; removes what an ended job left behind
"""
