import pytest

from pyc50 import C5_0
from pyc50._cli import main


@pytest.fixture
def run(iris, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    iris.to_csv("iris.csv", index=False)
    C5_0("Species ~ .", iris).save("tree.json")

    def call(*arguments):
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return call
