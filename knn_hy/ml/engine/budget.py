"""The one rule for when to start the compiled search. All costs are in seconds."""

from functools import cached_property

from knn_hy.ml.engine import kernel_cache

LOADING = 0.2  # importing numba and reading the kernels
COMPILING = 12.0
# Half of the time lost so far counts against the compile. With all of it, more jobs would
# stop to compile just before their end.
REGRET = 0.5
CALLS_BEFORE_LOADING = 32
WORTH_RECORDING = 0.2
LEDGER = "seconds-lost"


class Budget:
    """Weighs searching without numba against the wait for it, which depends on the cache.

    While the cache is cold, the time that a warm one would have saved is added up on disk.
    """

    def __init__(self) -> None:
        self.is_loaded = False
        self._spent = 0.0
        self._unrecorded = -LOADING  # a warm cache would have cost this much too

    @cached_property
    def is_warm(self) -> bool:
        return kernel_cache.is_warm()

    def is_worth_starting(self, forecast: float) -> bool:
        """Whether to, with work in hand that would otherwise take `forecast`."""
        if self.is_loaded:
            return True
        if self._spent + forecast < LOADING:
            return False
        return self.is_warm or forecast + REGRET * self._lost > COMPILING

    def expect_more_calls(self) -> None:
        """A run of quick calls repays loading in the end, though not a compile."""
        self._spent += LOADING / CALLS_BEFORE_LOADING

    def spend(self, seconds: float) -> None:
        self._spent += seconds
        self._unrecorded += seconds
        if self._unrecorded > WORTH_RECORDING and not self.is_warm:
            # Other processes add to the ledger too, and it may not be writable.
            self._record(max(self._lost, _recorded()) + self._unrecorded)
            self.is_warm = kernel_cache.is_warm()  # one of them may have compiled

    def start(self) -> None:
        """Whoever interrupts a compile is not asked to wait again at once."""
        if not self.is_warm:
            self._record(0.0)

    @cached_property
    def _lost(self) -> float:
        return _recorded()

    def _record(self, lost: float) -> None:
        self._lost, self._unrecorded = lost, 0.0
        kernel_cache.write(LEDGER, repr(lost).encode())


def _recorded() -> float:
    return float(kernel_cache.read(LEDGER) or 0)
