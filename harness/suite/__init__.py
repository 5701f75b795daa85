"""From a Problem or a folder to a Suite of answered cases."""
