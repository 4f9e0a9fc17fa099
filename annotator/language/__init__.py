"""From an essay's text to its parse, its candidate noun phrases and their suggested codes."""
