"""Segment text into sentences, tokens and words: the network's choices, within fixed rules."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from parser.document import MAX_SENTENCE_WORDS, Sentence
from parser.errors import InputError, ModelError
from parser.text.addresses import find_addresses
from parser.text.atoms import Atoms, Flags
from parser.text.boundaries import ENDS_SENTENCE, ENDS_TOKEN, HOLDS_WORDS, BoundaryNetwork, Scores
from parser.text.characters import Kind
from parser.text.expansions import Expansions, fold
from parser.text.lexicon import Lexicon
from parser.text.passages import Passage, batches, read_passages
from parser.text.sentences import Expanded, build_sentences, number_sentences

MAX_FOUND_SENTENCE_TOKENS = 250
"""Where the network finds no end for so long, the sentence is split at its likeliest place."""

_BATCH_CHARACTERS = 10_000
_SETTINGS, _WEIGHTS = "segmenter.json", "segmenter.safetensors"


@dataclass(frozen=True)
class Segmenter:
    """Segments as the treebank that trained it does. It keeps no state, so threads may share it."""

    network: BoundaryNetwork
    expansions: Expansions
    tokens_hold_spaces: bool

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Segmenter:
        path = Path(folder, _WEIGHTS)
        try:
            network = BoundaryNetwork(safetensors.numpy.load(path.read_bytes()))
            path = Path(folder, _SETTINGS)
            settings = json.loads(path.read_bytes())
            return cls(
                network, Expansions(**settings["expansions"]), settings["tokens_hold_spaces"]
            )
        except (OSError, SafetensorError, ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{path}: the file is missing or damaged ({error})") from error

    def save(self, folder: str | os.PathLike[str]) -> None:
        settings = {
            "tokens_hold_spaces": self.tokens_hold_spaces,
            "expansions": asdict(self.expansions),
        }
        Path(folder, _SETTINGS).write_bytes(json.dumps(settings, ensure_ascii=False).encode())
        Path(folder, _WEIGHTS).write_bytes(safetensors.numpy.save(self.network.tensors))

    def segment(
        self,
        blocks: Iterable[str],
        *,
        input: str = "text",
        lexicon: Lexicon | None = None,
        source: str | None = None,
    ) -> Iterator[Sentence]:
        """Stream the sentences of one text, which may arrive in blocks of any size."""
        groups = self._segment(read_passages(blocks, input, source), input, lexicon, source)
        return number_sentences(chain.from_iterable(groups))

    def segment_texts(
        self, texts: Sequence[str], *, input: str = "text", lexicon: Lexicon | None = None
    ) -> list[list[Sentence]]:
        """What `segment` gives for each text, but batched across them."""
        passages = [list(read_passages([text], input)) for text in texts]
        groups = self._segment(chain.from_iterable(passages), input, lexicon, None)
        return [
            list(number_sentences(chain.from_iterable(islice(groups, len(own)))))
            for own in passages
        ]

    def segment_passages(
        self,
        passages: Iterable[Passage],
        *,
        input: str = "text",
        lexicon: Lexicon | None = None,
        source: str | None = None,
    ) -> list[Sentence]:
        """The sentences of any part of a text. `number_sentences` gives them their ids."""
        return list(chain.from_iterable(self._segment(passages, input, lexicon, source)))

    def _segment(
        self, passages: Iterable[Passage], input: str, lexicon: Lexicon | None, source: str | None
    ) -> Iterator[list[Sentence]]:
        """The sentences of each passage in turn."""
        for batch in batches(passages, _BATCH_CHARACTERS):
            atoms = Atoms([passage.text for passage in batch])
            ends_token, ends_sentence, expanded = atoms.space_after, atoms.is_last, {}
            if input != "tokens":
                scores = self.network.score(atoms)
                ends_token, is_kept_whole = self._end_tokens(atoms, scores, lexicon)
                holds_words = ends_token & (scores[:, HOLDS_WORDS] > 0) & ~is_kept_whole
                expanded = self._expand(atoms, ends_token, holds_words)
                if input == "text":
                    ends_sentence = ends_sentence | (ends_token & (scores[:, ENDS_SENTENCE] > 0))
                    _split_long_sentences(ends_sentence, ends_token, scores)
            groups = build_sentences(batch, atoms, ends_token, ends_sentence, expanded, source)
            if input != "text":
                _refuse_long_lines(chain.from_iterable(groups))
            yield from groups

    def _end_tokens(
        self, atoms: Atoms, scores: Scores, lexicon: Lexicon | None
    ) -> tuple[Flags, Flags]:
        """Which atoms end a token, and which of those tokens a rule has made."""
        is_emoji = atoms.kinds == Kind.EMOJI.value
        ends_token = (scores[:, ENDS_TOKEN] > 0) | is_emoji
        ends_token[:-1] |= is_emoji[1:]
        ends_token |= atoms.is_last if self.tokens_hold_spaces else atoms.space_after
        is_kept_whole = np.zeros(len(atoms), np.bool_)
        addresses = (
            (int(atoms.ends.searchsorted(start, "right")), int(atoms.ends.searchsorted(end)))
            for start, end in find_addresses(atoms.text)
        )
        # Addresses come last, so that a term inside one cannot break it.
        for first, last in chain(lexicon.find(atoms) if lexicon else (), addresses):
            ends_token[first:last] = False
            ends_token[first - 1] = ends_token[last] = is_kept_whole[last] = True
        return ends_token, is_kept_whole

    def _expand(self, atoms: Atoms, ends_token: Flags, holds_words: Flags) -> dict[int, Expanded]:
        """The words of the marked tokens, by each token's last atom."""
        marked = holds_words.nonzero()[0]
        if not len(marked):
            return {}
        token_edges = np.concatenate([[0], ends_token.nonzero()[0] + 1])
        starts = atoms.starts[token_edges[token_edges.searchsorted(marked, "right") - 1]].tolist()
        expanded = {}
        for last, start, end in zip(
            marked.tolist(), starts, atoms.ends[marked].tolist(), strict=True
        ):
            token = atoms.text[start:end]
            if " " not in token and (parts := self.expansions.expand(token)):
                expanded[last] = Expanded(parts, fold(token) not in self.expansions.apart)
        return expanded


def _split_long_sentences(ends_sentence: Flags, ends_token: Flags, scores: Scores) -> None:
    limit = MAX_FOUND_SENTENCE_TOKENS
    if len(scores) <= limit:
        return
    last_atoms = ends_token.nonzero()[0]
    edges = np.concatenate([[0], ends_sentence[last_atoms].nonzero()[0] + 1])
    for sentence in (np.diff(edges) > limit).nonzero()[0]:
        first, stop = edges[sentence : sentence + 2]
        while stop - first > limit:
            # Neither part may be a scrap.
            places = last_atoms[first + limit // 5 : min(first + limit, stop - limit // 5)]
            best = scores[places, ENDS_SENTENCE].argmax()
            ends_sentence[places[best]] = True
            first += limit // 5 + best + 1


def _refuse_long_lines(sentences: Iterable[Sentence]) -> None:
    for sentence in sentences:
        if len(sentence.forms) > MAX_SENTENCE_WORDS:
            cause = (
                f"the line has {len(sentence):,} words and the limit for a sentence is "
                f"{MAX_SENTENCE_WORDS:,}; use --input text to have it split"
            )
            raise InputError(cause, sentence.source, sentence.line)
