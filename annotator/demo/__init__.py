"""The sample project. Its essays and codes are model-written."""
