"""One module per `npcoder` subcommand, each with a click command named `command`.

`npcoder --help` imports them all, so they import Django, pandas and spaCy only inside functions.
"""
