"""Error against k."""

from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter
from pandas.api.types import is_number

from knn_hy.errors import InputError
from knn_hy.ml.display import rounded
from knn_hy.ml.plots.canvas import BASELINE, COLOURS, File, canvas
from knn_hy.ml.tuning.trials import baseline_error

FAR_BASELINE = 3  # times the worst error; a straight scale would then flatten the curve


def plot_errors(errors: Any, ax: Axes | None = None, *, file: File = None) -> Axes:
    """Draw `{k: error}` and mark its lowest point.

    Given a fitted `KNNClassifierCV` or `KNNRegressorCV`, or the result of `tune`, mark the choice
    and draw the baseline.
    """
    curve = getattr(errors, "errors_", None) or getattr(errors, "errors", errors)
    if not isinstance(curve, Mapping) or not all(map(is_number, [*curve, *curve.values()])):
        raise InputError("Give the errors as {k: error}, or as a fitted KNNClassifierCV.")
    if not curve:
        raise InputError("There are no errors to draw.")
    ks, worst = sorted(curve), max(curve.values())
    model = None if curve is errors else getattr(errors, "fitted", errors).model
    marked = model.settings.n_neighbors if model else min(ks, key=curve.__getitem__)
    is_share = not model or model.examples.classes is not None
    shown = "{:.1%}".format if is_share else rounded
    with canvas(ax, file, (7, 4)) as ax:
        ax.plot(ks, [curve[k] for k in ks], ".-", color=COLOURS[0], clip_on=False)
        baseline = baseline_error(model) if model else 0.0
        if model:
            ax.axhline(baseline, label=f"baseline: {shown(baseline)}", **BASELINE)
        label = f"{'chosen' if model else 'lowest'}: k = {marked}, {shown(curve[marked])}"
        ax.plot(marked, curve[marked], "D", color=COLOURS[1], mec="k", label=label, clip_on=False)
        measure = "error" if is_share else "RMSE"
        ax.set(
            xlabel="k (number of neighbours)", ylabel=measure + " on held-out rows" * bool(model)
        )
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
        if baseline > FAR_BASELINE * worst > 0:
            ax.set_yscale("symlog", linthresh=worst, linscale=1.5)
            ax.set_yticks([0, worst / 2, worst, baseline], minor=False)
            ax.set_ylabel(f"{ax.get_ylabel()}\n(logarithmic above {shown(worst)})")
            ax.minorticks_off()
            ax.yaxis.set_major_formatter(lambda value, _: shown(value))
        elif is_share:
            ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.set_ylim(0, 1.25 * max(worst, baseline) or 0.01)
        ax.grid(alpha=0.3)
        ax.legend()
    return ax
