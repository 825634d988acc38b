"""Files: writing them safely, reading TOML, JSON and CSV, and the identity that names a folder."""
