"""From files, folders and LMS downloads to submissions."""
