"""The best single-root spanning tree: Chu-Liu/Edmonds with Gabow and Tarjan's root constraint.

See Zmigrod, Vieira and Cotterell (2020), "Please Mind the Root". Lowering every root arc would
also give one root, but contracts the whole sentence; this does work only where the best heads
break the tree, which is usually at one or two words. O(n²) time and memory.
"""

import numpy as np

from parser.trees.arrays import Floats

# Stands for -inf, which cannot be subtracted. float64 still tells scores apart beside it.
_FORBIDDEN = np.float64(-1e9)


def maximum_spanning_tree(scores: Floats) -> list[int]:
    """Heads of the best tree for ``scores[dependent (n), head (1 + n)]``.

    If every tree needs a forbidden (-inf) arc, the result has as few of them as possible.
    """
    graph = _Graph(scores)
    graph.remove_cycles()
    graph.remove_extra_roots()
    return graph.expand()


class _Graph:
    """Nodes and their best arcs. Node 0 is the root, 1 to n are words, and the rest are cycles.

    An arc leads from a word (or the root) into a node, so contracting merges rows, never columns.
    """

    def __init__(self, scores: Floats) -> None:
        self.n_words = n_words = len(scores)
        self.rows = np.empty((2 * n_words, 1 + n_words))  # [node, head word]
        word_rows = np.fmax(scores, _FORBIDDEN, out=self.rows[1 : 1 + n_words])
        word_rows.reshape(-1)[1 :: n_words + 2] = -np.inf
        self.heads: list[int] = [0, *word_rows.argmax(1).tolist()]  # by node
        self.outermost = list(range(1 + n_words))  # the node that now holds each word
        self.cycles: list[list[int]] = []
        self.cycle_words: dict[int, list[int]] = {}

    def remove_cycles(self) -> None:
        """Contract until the best arcs lead from every node to the root."""
        heads, outermost = self.heads, self.outermost
        rooted = [True] + [False] * (2 * self.n_words)
        for node in outermost:
            path: list[int] = []
            while not rooted[node]:
                if node in path:
                    start = path.index(node)
                    node = self._contract(path[start:])
                    del path[start:]
                else:
                    path.append(node)
                    node = outermost[heads[node]]
            for node in path:
                rooted[node] = True

    def remove_extra_roots(self) -> None:
        """While several nodes hang from the root, move the one that loses least by leaving."""
        heads, outermost = self.heads, self.outermost
        roots = {node for node in outermost[1:] if not heads[node]}
        if len(roots) == 1:
            return
        moves = [self._best_move(node) for node in roots]
        while len(moves) > 1:
            _, node, head = move = min(moves)
            moves.remove(move)
            path = [outermost[head]]
            while heads[path[-1]]:
                path.append(outermost[heads[path[-1]]])
            heads[node] = head
            if path[-1] == node:
                cycle = self._contract(path)
                heads[cycle] = 0
                moves.append(self._best_move(cycle))

    def expand(self) -> list[int]:
        """Open each cycle, outermost first, at the member that its chosen arc enters."""
        heads, score = self.heads, self.rows.item
        for members in reversed(self.cycles):
            head = heads.pop()
            gains = [score(member, head) - score(member, heads[member]) for member in members]
            heads[members[gains.index(max(gains))]] = head
        return heads[1:]

    def _best_move(self, node: int) -> tuple[float, int, int]:
        """What a node loses by taking its best head other than the root, the node, and the head."""
        row = self.rows[node]
        head = 1 + int(row[1:].argmax())
        return row.item(0) - row.item(head), node, head

    def _contract(self, members: list[int]) -> int:
        """Make one node of a cycle. An arc into it scores what it gains over the arc it ousts."""
        node, rows = len(self.heads), self.rows
        row = rows[node]
        row.fill(-np.inf)
        words: list[int] = []
        for member in members:
            np.maximum(row, rows[member] - rows.item(member, self.heads[member]), out=row)
            words += self.cycle_words.pop(member, (member,))
        for word in words:
            self.outermost[word] = node
            row[word] = -np.inf
        self.cycle_words[node] = words
        self.cycles.append(members)
        self.heads.append(int(row.argmax()))
        return node
