"""What R's generic functions take beside a model: the results of tuning, and others that draw or summarise."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar, runtime_checkable

from pyc50._model.model import Model

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_T_co = TypeVar("_T_co", covariant=True)


class Drawable(ABC):
    """`plot` takes one in place of a model."""

    @abstractmethod
    def plot(self, *, ax: "Axes | None" = None) -> "Figure": ...


class Selection(Drawable):
    """A search among candidates. The functions of a model take one, and use the `model` that it chose."""

    model: Model

    def _predict(self, newdata: Any, trials: Any, kind: str, **options: Any) -> Any:
        return self.model.predict(newdata, trials, kind, **options)  # type: ignore[call-overload]


@runtime_checkable
class Summarisable(Protocol[_T_co]):
    def summary(self) -> _T_co: ...


class Estimator(Protocol):
    """A fitted `C50Classifier` or `ScorecardClassifier`."""

    model_: Model


ModelLike: TypeAlias = Model | Selection | Estimator
