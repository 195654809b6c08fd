"""Record J48's trees for the tests: python tests/weka_reference/record.py WEKA_JAR"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from pyc50 import data

TABLES = {"iris": "Species", "credit_data": "Status", "mlc_churn": "churn"}
FLAGS = {"": {}, "-U": {"prune": False}, "-C 0.1 -M 5": {"CF": 0.1, "minCases": 5}}


def write_arff(table, path):
    kinds = {
        name: "{" + ",".join(c.cat.categories) + "}" if c.dtype == "category" else "numeric"
        for name, c in table.items()
    }
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    path.write_text(f"@relation table\n{header}@data\n{table.to_csv(header=False, index=False, na_rep='?')}")
    return path


def java(*arguments):
    return subprocess.check_output(["java", "-cp", sys.argv[1], *map(str, arguments)], text=True)


def results(folder):
    for name, outcome in TABLES.items():
        table = data(name)
        train, test = (
            write_arff(table[table.index % 4 > 0], folder / "train.arff"),
            write_arff(table[table.index % 4 == 0], folder / "test.arff"),
        )
        for flags, control in FLAGS.items():
            call = [
                "weka.classifiers.trees.J48",
                *flags.split(),
                "-c",
                list(table).index(outcome) + 1,
                "-t",
                train,
                "-T",
                test,
            ]
            leaves = int(re.search(r"Number of Leaves\s*:\s*(\d+)", java(*call))[1])
            classes = "".join(
                str(int(code) - 1) for code in re.findall(r"^ +\d+ +\S+ +(\d+):", java(*call, "-p", 0), re.MULTILINE)
            )
            yield {"table": name, "outcome": outcome, "control": control, "leaves": leaves, "classes": classes}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        recorded = {"weka": java("weka.core.Version").split()[0], "results": list(results(Path(scratch)))}
    Path(__file__).with_name("j48.json").write_text(json.dumps(recorded, indent=1) + "\n")
