"""The steps of a study, each timed through every interface that offers it."""
