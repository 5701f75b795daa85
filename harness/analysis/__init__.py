"""Why a program fails, and how strong a problem's data is."""
