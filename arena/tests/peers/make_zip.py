"""Writes a zip with Python's own library, so that the arena reads what another program wrote: make_zip.py OUT.

Standard input is a JSON list of pairs: a name in the zip, which is used as it is, and the file that has its bytes.
"""

import json
import sys
import zipfile
from pathlib import Path

with zipfile.ZipFile(sys.argv[1], "w") as archive:
    for name, source in json.load(sys.stdin):
        archive.writestr(zipfile.ZipInfo(name), Path(source).read_bytes(), zipfile.ZIP_DEFLATED, 1)
