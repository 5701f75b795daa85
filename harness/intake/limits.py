"""How much is taken in. A submission past its limits is INVALID; a class past its own is refused whole."""

from harness.support.files import MIB

SOURCE_BYTES = 4 * MIB
"""All the source of one submission."""
SOURCE_FILES = 200
FILES_A_SUBMISSION = 10_000
ARCHIVE_BYTES = 64 * MIB
"""All the archives of one submission, packed."""
UNPACKED_BYTES = 512 * MIB
ARCHIVE_DEPTH = 3
FOLDER_DEPTH = 32
NAME_BYTES = 240
EXECUTABLE_BYTES = 256 * MIB

FILES_A_CLASS = 200_000
UNPACKED_BYTES_A_CLASS = 2048 * MIB
"""For a tar, 7z or rar, which unlike a zip must be unpacked whole to be listed."""
SOURCE_BYTES_A_CLASS = 256 * MIB
