"""The Linux sandbox: a policy written in Python, applied by a small launcher written in C."""
