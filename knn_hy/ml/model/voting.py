"""From voters to a class: the tally, the shares, and who wins a tie."""

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model.voters import WIDEST_TIE, Voters

EQUAL_VOTES = 1 - 1e-10


class Ballot:
    """The votes of `voters`, who have the classes in `labels`. `class_sizes` settle dead heats."""

    def __init__(self, voters: Voters, labels: Integers, class_sizes: Floats) -> None:
        self.voters, self.rules, self.class_sizes = voters, voters.rules, class_sizes
        self.classes = labels.take(voters.rows).astype(np.intp)

    def tally(self, weighting: str) -> Floats:
        """The votes by (k, class, query)."""
        return self.voters.totals(self.voters.votes(weighting), self.classes, len(self.class_sizes))

    def winners(self, tally: Floats) -> Integers:
        """The winning class by (k, query)."""
        return self._decide(tally)[0]

    def shares(self, weighting: str) -> Floats:
        """The shares of the vote by (k, query, class). The winner's is always the largest."""
        shares = self.tally(weighting)
        winners, tied = self._decide(shares)
        shares /= shares.sum(axis=1, keepdims=True)
        if tied is not None:
            steps, lines = tied
            close, chosen = shares[steps, :, lines], winners[tied]
            raised = np.nextafter(close.max(axis=1), 1.0)
            missed = close.argmax(axis=1) != chosen
            shares[steps[missed], chosen[missed], lines[missed]] = raised[missed]
        return shares.transpose(0, 2, 1)

    def _decide(self, tally: Floats) -> tuple[Integers, tuple[Integers, ...] | None]:
        """The winners, and where the vote was tied, if anywhere."""
        leading = tally >= np.maximum.reduce(tally, axis=1, keepdims=True) * EQUAL_VOTES
        winners: Integers = leading.argmax(axis=1)
        if np.count_nonzero(leading) == winners.size:
            return winners, None
        steps, lines = tied = (np.add.reduce(leading, axis=1) > 1).nonzero()
        if self.rules.ties == "fair":  # most ties are settled by a neighbour that is nearest alone
            winners[tied] = nearest = self.classes[lines, 0]
            first, second = self.voters.distances[lines, :2].T
            settled = leading[steps, nearest, lines] & (second > first + abs(first) * WIDEST_TIE)
            steps, lines = steps[~settled], lines[~settled]
        if len(lines) and self.rules.ties != "smallest":
            ks = np.array(self.voters.ks)[steps]
            winners[steps, lines] = self._break_ties(leading[steps, :, lines], lines, ks)
        return winners, tied

    def _break_ties(self, leading: NDArray[np.bool_], lines: Integers, ks: Integers) -> Integers:
        """Go outwards through the voters of the leading classes until one class is left.

        Under "fair", the classes with the most voters at the nearest distance stay. Under
        "article" the class that is met drops out, since the one that is first seen last wins.
        """
        fair = self.rules.ties == "fair"
        tied = Voters(self.voters.neighbors.part(lines), self.voters.ks, self.rules)
        ranks, masses = tied.ranks, tied.masses
        cells = self.classes.take(lines, axis=0)
        cells += np.arange(0, leading.size, leading.shape[1])[:, None]
        waiting = (ranks < ks[:, None]) & leading.take(cells)
        while np.count_nonzero(waiting):
            met = waiting & (ranks == ranks[np.arange(len(lines)), waiting.argmax(axis=1), None])
            counts = np.bincount(cells[met], None if masses is None else masses[met], leading.size)
            counts = counts.reshape(leading.shape)
            most = counts.max(axis=1, keepdims=True)
            leading &= counts >= most * EQUAL_VOTES if fair else counts == 0
            if np.count_nonzero(leading) == len(lines):
                break
            waiting &= ~met & leading.take(cells) & (leading.sum(axis=1, keepdims=True) > 1)
        # A complete dead heat goes to the commoner class, and then to the smallest label.
        winners: Integers = (leading * self.class_sizes).argmax(axis=1)
        return winners
