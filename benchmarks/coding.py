"""How fast coding is. Run from a checkout: python -m benchmarks.coding speed | keys TEXTS GOLD ..."""

import argparse
import os
import tempfile
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    speed = commands.add_parser("speed", help="saves over HTTP, and painting in Chromium")
    speed.add_argument("--phrases", type=int, nargs="+", default=[25_000, 250_000])
    speed.add_argument("--saves", type=int, default=500)
    keys = commands.add_parser("keys", help="keys per phrase when gold codes are replayed over suggestions")
    keys.add_argument("files", type=Path, nargs="+", help="pairs of files: a table of essays, its gold codes")
    arguments = parser.parse_args()
    if arguments.command == "keys":
        if len(arguments.files) % 2:
            parser.error("Give the files in pairs: a table of essays, then its gold codes.")
        from benchmarks.coding_keys import report_keys

        report_keys(list(zip(arguments.files[::2], arguments.files[1::2], strict=True)))
        return
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("DATABASE_URL", None)
        os.environ |= {"NPCODER_HOME": home, "DJANGO_SETTINGS_MODULE": "annotator.site.settings"}
        from annotator.site.boot import boot

        boot()
        from benchmarks.coding_speed import report_speed

        report_speed(Path(home), sorted(arguments.phrases), arguments.saves)


if __name__ == "__main__":
    main()
