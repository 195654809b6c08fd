"""Run each vignette and write its Markdown copy: python vignettes/render.py"""

import io
import re
from contextlib import redirect_stdout
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt

HERE = Path(__file__).parent
VIGNETTES = sorted(path for path in HERE.glob("*.py") if path.name != "render.py")


def render(script: Path, figures: Path) -> str:
    """The script's prose, code and output. Its pictures are saved in the folder `figures`."""
    matplotlib.use("Agg")
    plt.close("all")
    _, *cells = re.split(r"^# %%(.*)\n", script.read_text(encoding="utf-8"), flags=re.MULTILINE)
    parts, variables = [f"<!-- Made from {script.name} by render.py. -->"], {}
    for kind, cell in zip(cells[::2], cells[1::2], strict=True):
        if "markdown" in kind:
            parts.append(re.sub(r"^# ?", "", cell, flags=re.MULTILINE).strip())
            continue
        with redirect_stdout(io.StringIO()) as output:
            exec(compile(cell, script, "exec"), variables)
        parts.append(f"```python\n{cell.strip()}\n```")
        if printed := re.sub(r"[ \t]+$", "", output.getvalue(), flags=re.MULTILINE).strip("\n"):
            parts.append(f"```text\n{printed}\n```")
        if plt.get_fignums():
            plt.savefig(figures / f"{script.stem}.png")
            plt.close("all")
            parts.append(f"![The plot that this code draws]({script.stem}.png)")
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    for vignette in VIGNETTES:
        vignette.with_suffix(".md").write_text(render(vignette, HERE), encoding="utf-8")
