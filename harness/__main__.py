"""The `harness` command."""

import gc
import sys


def main() -> None:
    gc.set_threshold(50_000)  # Modules and results stay to the end, so frequent collections find nothing.
    from harness.cli.main import run

    status = run()
    gc.freeze()  # Or Python's last collections would go through all of them once more.
    sys.exit(status)


if __name__ == "__main__":
    # `python -m` puts the current folder first, where a user's yaml.py or random.py would be imported.
    if not sys.flags.safe_path:
        del sys.path[0]
    main()
