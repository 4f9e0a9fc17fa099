"""A project's agreement, from the codes that people gave blind. Most modules here import pandas."""
