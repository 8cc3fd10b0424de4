// `make editor` writes this file.
