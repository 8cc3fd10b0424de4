"""Compiles the file that its first argument names, and says what is wrong with it under the second."""

import sys

try:
    with open(sys.argv[1], encoding="utf-8") as file:
        compile(file.read(), "<entry>", "exec")
except SyntaxError as error:
    version = "Python {}.{}".format(*sys.version_info)
    sys.exit(f"{sys.argv[2]}:{error.lineno}: syntax error: {error.msg} (this is {version})")
