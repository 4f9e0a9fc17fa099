#!/usr/bin/env python
import sys

from django.core.management import execute_from_command_line

from annotator.site.home import prepare_home

if __name__ == "__main__":
    prepare_home()
    execute_from_command_line(sys.argv)
