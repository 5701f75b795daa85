"""The export formats, one module each. To add one, write `build(export) -> Package` and list it here."""

FORMATS = {
    "kattis": "kattis_legacy",
    "kattis-2025": "kattis_2025",
    "domjudge": "domjudge",
    "hydro": "hydro",
    "dmoj": "dmoj",
    "fps": "fps",
    "luogu": "luogu",
    "zip": "numbered",
    "gradescope": "gradescope",
    "kit": "kit",
}
"""Each format's module, which is imported only when it is asked for."""
