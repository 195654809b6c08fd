"""The `pyc50` command. It stands outside the package, so that Ctrl-C while that loads prints no traceback."""


def main() -> int:
    try:
        from pyc50._cli import main

        return main()
    except KeyboardInterrupt:
        return 130
