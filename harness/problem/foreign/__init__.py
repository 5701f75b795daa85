"""Problems in other people's formats: Kattis packages, and bare folders of cases."""
