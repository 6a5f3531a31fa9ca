"""Error against k."""

from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter
from pandas.api.types import is_number

from knn_hy.errors import InputError
from knn_hy.ml.plots.canvas import COLOURS, File, canvas


def plot_errors(errors: Any, ax: Axes | None = None, *, file: File = None) -> Axes:
    """Draw `{k: error}` and mark its lowest point, or a fitted `KNNClassifierCV` and its choice."""
    curve = getattr(errors, "errors_", errors)
    if not isinstance(curve, Mapping) or not all(map(is_number, [*curve, *curve.values()])):
        raise InputError("Give the errors as {k: error}, or as a fitted KNNClassifierCV.")
    if not curve:
        raise InputError("There are no errors to draw.")
    ks = sorted(curve)
    tuned = curve is not errors
    marked = errors.best_params_["n_neighbors"] if tuned else min(ks, key=curve.__getitem__)
    with canvas(ax, file, (7, 4)) as ax:
        ax.plot(ks, [curve[k] for k in ks], ".-", color=COLOURS[0], clip_on=False)
        label = f"{'chosen' if tuned else 'lowest'}: k = {marked}, {curve[marked]:.1%}"
        ax.plot(marked, curve[marked], "D", color=COLOURS[1], mec="k", label=label, clip_on=False)
        ax.set(
            xlabel="k (number of neighbours)", ylabel="leave-one-out error" if tuned else "error"
        )
        ax.set_ylim(0, 1.25 * max(curve.values()) or 0.01)
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.grid(alpha=0.3)
        ax.legend()
    return ax
